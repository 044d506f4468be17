"""Keeps puzzles fit for a family's evening: nothing vulgar, nothing grim."""

import re

from knowledge.words import plain

# Whole words, and beginnings where every word that starts so is unfit.
_WORDS = """
    culo culi figa fighe fica troia troie tetta tette seno seni pene ano anale anali orgia sega
    seghe scopare scopata palle cesso cessi cacca pipi sesso eros hard nudo nuda nudi nude vergine
    morte morti morto morta morire muore muori muoiono mortale mortali mortuaria mortuario defunto
    defunti salma bara bare tomba tombe lutto lutti cancro tumore tumori aids aborto strage stragi
    boia forca lager shoah olocausto razza razziale razziali negro negra negri zingaro zingara
    zingari ebreo ebrei frocio gay handicap ritardato mongolo droga droghe drogato cocaina eroina
    overdose spaccio infarto ictus coma agonia terminale obitorio autopsia duce hitler mussolini
    mafia mafioso camorra vittima vittime sterminio genocidio eutanasia violenza violenze abuso
    abusi molestia molestie bordello letale fatale esecuzione patibolo feci urina vomito diarrea
"""
_BEGINNINGS = """
    cazz incazz merd stronz coglion puttan mignott vaffan fott minchi porno sessual erotic orgasm
    erezion genital vagin testicol prostitu stupr pedofil incest suicid omicid femminicid assassin
    uccid uccis ammazz massacr tortur impicc cadaver funer funebr cimiter sepol seppell terroris
    nazis fascis razzis fucila decapit sgozz strangol piscia scoregg scorregg bestemm leucemi
"""
_UNFIT = re.compile(rf"\b(?:(?:{'|'.join(_WORDS.split())})\b|{'|'.join(_BEGINNINGS.split())})")


def is_tasteful(text: str) -> bool:
    return not _UNFIT.search(plain(text))
