"""Solving in chats, through the real application."""

from dataclasses import replace

from bot import updates
from tests.support.people import Person, until
from tests.support.running import ADMIN
from tests.support.telegram import BOT

GAME = "punto saggio arte occhio giudizio"


async def test_five_clues_get_one_explained_answer(ada):
    answer = await ada.ask("Indizi: PUNTO, saggio; arte / occhio e giudizio")
    assert answer.text.startswith("🎯 CRITICO\nNe sono quasi certo")
    assert "• arte: critico d'arte" in answer.text
    assert "Alternative:" in answer.text
    assert await ada.settle() == [answer]


async def test_english_users_get_english(ada):
    english = replace(ada, language="en-GB")
    assert "almost certain" in (await english.ask(f"/solve {GAME}")).text
    assert "/challenge" in (await english.ask("/help")).text
    assert "/sfida" in (await replace(ada, language="de").ask("/start")).text


async def test_unknown_and_mistyped_clues_are_named(ada):
    text = (await ada.ask("punto, saggio, zzqq, occhio, critcio")).text
    assert "Non conosco: zzqq" in text
    assert "«critcio» come «critico»" in text
    assert "• zzqq: nessun legame" in text
    assert "nessuna parola" in (await ada.ask("zzqq wwkk")).text


async def test_anything_else_gets_a_hint(ada):
    for text in ("ciao", "/risolvi", "x" * 4000, "<i>"):
        assert GAME in (await ada.ask(text)).text
    assert GAME in (await ada.ask(**ada.attachment(b"hello", "note.txt"))).text
    assert "virgole" in (await ada.ask("aa bb cc dd ee ff gg")).text


async def test_in_a_group_it_is_quiet_unless_addressed(ada, telegram):
    telegram.sees_everything = True
    member = ada.within(-5, topic=77)
    chatter = member.say(GAME)
    member.say(f"/risolvi@other_bot {GAME}")
    member.say("/unknown")
    assert await member.settle() == []
    for text, reply_to in [
        (f"/Risolvi@ghiglio_bot {GAME}", None),
        ("/risolvi", chatter),
        ("/risolvi", member.compose(f"/solve {GAME}")),
        ("/risolvi", member.compose(caption=f"@Ghiglio_bot {GAME}")),
        (f"@ghiglio_bot {GAME}", None),
    ]:
        answer = await member.ask(text, reply_to)
        assert ("CRITICO" in answer.text, answer.thread) == (True, 77)


async def test_a_group_is_greeted_with_how_to_ask_there(ada):
    assert "Nei gruppi usa /risolvi" in (await ada.within(-5).ask("/start@ghiglio_bot")).text


async def test_in_private_a_mention_is_no_clue_and_an_inline_answer_no_question(ada):
    ada.say("PUNTO · SAGGIO\n\nLa soluzione: CRITICO", via_bot=BOT)
    assert (await ada.ask(f"@ghiglio_bot {GAME}")).text.startswith("🎯 CRITICO\nNe sono quasi")
    assert len(await ada.settle()) == 1


async def test_clues_can_come_one_at_a_time(ada):
    assert "Primo indizio: punto. Mandami il prossimo." in (await ada.ask("punto")).text
    assert "provvisoria, con 2" in (await ada.ask("saggio")).text
    assert GAME in (await ada.ask("grazie")).text
    assert "con 3" in (await ada.ask("3. arte")).text
    assert "• carta di credito" in (await ada.ask("carta di credito")).text
    assert "provvisoria" not in (await ada.ask("giudizio")).text
    assert GAME in (await ada.ask("mano")).text
    member = ada.within(-5)
    provisional = await member.ask("/risolvi punto saggio")
    assert "con 3" in (await Person(ada.telegram, 2, group=-5).ask("arte", provisional)).text


async def test_an_edit_updates_the_answer(ada):
    question = ada.say("punto saggio zzqq occhio giudizio")
    (answer,) = await until(lambda: ada.inbox)
    ada.edit(question, GAME)
    ada.edit(question, GAME + " ")
    assert await ada.settle() == [answer]
    assert (answer.edits, "critico d'arte" in answer.text) == (1, True)
    answer.deleted = True
    assert "con 2" in (await ada.after(lambda: ada.edit(question, "punto saggio"))).text


async def test_a_button_shows_an_alternatives_phrases(ada):
    answer = await ada.ask(GAME)
    alternative = next(iter(answer.buttons))
    await ada.toast(answer, alternative)
    await until(lambda: answer.edits)
    assert answer.text.startswith(f"🔎 {alternative.upper()}")
    assert "critico" in answer.buttons


async def test_an_alternative_keeps_the_askers_language_and_the_call_for_a_clue(ada, telegram):
    answer = await ada.within(-5).ask("/risolvi punto saggio")
    await Person(telegram, 2, language="en", group=-5).toast(answer, next(iter(answer.buttons)))
    await until(lambda: answer.edits)
    assert answer.text.endswith("con 2 indizi su 5.\nRispondi qui con il prossimo.")


async def test_inline_results_hide_the_solution(ada):
    best = (await ada.inline(GAME))["results"][0]
    shown, _, hidden = best["input_message_content"]["message_text"].partition("<tg-spoiler>")
    assert best["title"].startswith("CRITICO")
    assert "critico" not in shown.lower()
    assert "CRITICO" in hidden
    assert (await ada.inline("pun"))["results"] == []


async def test_only_admins_see_the_admin_menu(ada, telegram):
    await until(lambda: len(telegram.calls["setMyCommands"]) == 6)
    for call in telegram.calls["setMyCommands"]:
        names = {command["command"] for command in call["commands"]}
        assert ("solve" if call.get("language_code") == "en" else "risolvi") in names
        assert bool(names & {"ricarica", "reload"}) == (call["scope"].get("chat_id") == ADMIN)


async def test_a_flood_is_throttled_and_others_are_answered(ada, telegram):
    for _ in range(300):
        ada.say(GAME)
    assert "CRITICO" in (await Person(telegram, 2).ask(GAME)).text
    await until(lambda: len(ada.inbox) > updates.BURST)
    assert len(ada.inbox) <= updates.BURST + 3
    assert sum("Troppi messaggi" in message.text for message in ada.inbox) == 1
