"""Draws boards, and sets them in scenes as a phone would see them."""

import io

from PIL import Image, ImageDraw, ImageFilter, ImageFont


def write(image, position, text, size, colour="white"):
    font = ImageFont.load_default(size)
    ImageDraw.Draw(image).text(position, text, colour, font, "mm", stroke_width=size // 30)


def board(clues, prize="40.000"):
    image = Image.new("RGB", (340, 400), (5, 10, 60))
    draw = ImageDraw.Draw(image)
    for row in range(5):
        draw.rounded_rectangle((20, 40 + 50 * row, 320, 78 + 50 * row), 8, (20, 50, 170))
    for row, clue in enumerate(clues):
        write(image, (170, 59 + 50 * row), clue.upper(), 24)
    draw.rounded_rectangle((20, 305, 335, 355), 8, (200, 150, 20))
    write(image, (180, 330), prize, 32)
    return image


def scene(frame, random):
    """The frame on a TV in a room, with a logo and captions, tilted, blurred and compressed."""

    def colour(most):
        return tuple(random.randrange(most) for _ in range(3))

    size = random.choice([(1280, 960), (1280, 720), (1920, 1080), (960, 1280)])
    image = Image.new("RGB", size, colour(200))
    draw = ImageDraw.Draw(image)
    for _ in range(25):
        x, y = random.randrange(size[0]), random.randrange(size[1])
        shape = random.choice([draw.rectangle, draw.ellipse])
        shape((x, y, x + random.randint(30, 300), y + random.randint(30, 300)), colour(220))
    width = int(size[0] * random.uniform(0.65, 0.88))
    height = min(width * 9 // 16, int(size[1] * 0.85))
    screen = Image.new("RGB", (width, height), colour(70))
    frame_height = int(height * random.uniform(0.6, 0.85))
    frame = frame.resize((frame.width * frame_height // frame.height, frame_height))
    screen.paste(frame, (random.randint(0, width - frame.width), height // 14))
    write(screen, (width * 0.9, height * 0.05), "Rai 1", height // 20)
    write(screen, (width * 0.12, height * 0.04), "#LEREDITA", height // 26)
    caption = random.choice(["IL CAMPIONE DI STASERA", "MARCO DA TORINO", "Tra poco: TG1"])
    write(screen, (width * 0.5, height * 0.96), caption, height // 20)
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    draw.rectangle((left - 14, top - 14, left + width + 14, top + height + 34), "black")
    image.paste(screen, (left, top))
    write(image, (size[0] / 2, top + height + 18), "TELEVISORE", 16, "silver")
    image = image.rotate(random.uniform(-10, 10), Image.Resampling.BICUBIC, fillcolor=colour(120))
    blurred = image.filter(ImageFilter.GaussianBlur(random.uniform(0.5, 2)))
    return encoded(blurred, quality=random.randint(30, 75))


def encoded(image, kind="JPEG", **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()
