"""What the words of a header mean. Each set holds words as `fold` gives them."""

import re

_NOT_LETTERS = re.compile(r"[\W_]+")


def fold(header: str) -> str:
    """Only its letters and digits, in lower case."""
    return _NOT_LETTERS.sub("", header).casefold()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DATE = _words(
    "date dates ds dt datum fecha data datetime timestamp observationdate obsdate timeperiod "
    "tradedate exchangedate pricedate effectivedate refdate referencedate caldt sasdate 日期 日付 "
    "yyyymmdd yyyymm yyyyq periodend"
)
YEAR = _words("year yr yyyy jahr année annee año anno ano")
MONTH = _words("month mon mo mm monat mois mes mese")
PERIOD = _words("period periode période")
WEEK = _words("week woche semaine semana")
QUARTER = _words("quarter qtr quartal trimestre")
DAY = _words("day dd tag jour día dia")
CALENDAR = YEAR | MONTH | PERIOD | QUARTER | WEEK | DAY | _words("time weekday zeit")

AVAILABLE_AT = _words(
    "availableat realtimestart realtimestartdate vintage vintagedate releasedate releasedat "
    "publicationdate publishedat knownat asof asofdate"
)
SERIES = _words("series uniqueid seriesid")
IDENTIFIER = SERIES | _words(
    "seriescode serieskey key ticker symbol ric isin cusip permno security instrument mnemonic "
    "code itemid id cdid uniqueidentifier variable"
)
NAME = IDENTIFIER | _words("seriesname name indicator asset item signal")
VALUE = _words("value values y obsvalue observationvalue val wert valeur valor valore")

# What a series' own name stands for when it has several fields.
MAIN_FIELD = VALUE | _words(
    "close closelast closeprice closingprice price last lastprice pxlast prc settle "
    "schluss schlusskurs zuletzt kurs dernier clôture último cierre"
)
FIELD = MAIN_FIELD | _words(
    "open high low adjclose adjustedclose bid ask volume change return nav openint openinterest "
    "dividends stocksplits capitalgains pxopen pxhigh pxlow pxvolume eröffnung hoch tief volumen 0"
)

ROW_NUMBER = _words("index unnamed0 indexlevel0 row rowid no id")
REMARK = re.compile("flag|status|note|comment|remark|conf|source|updated")
METADATA = re.compile(r"(?i).*:|(unit|transform|t.?code|factor|multiplier|scale|decimal|dezimal).*")
SUMMARY = re.compile(
    r"(?i)(grand |sub)?(total|sum|summe|gesamt|average|avg|mean|median|min|max|high|low|count|std"
    r"|minimum|maximum|highest|lowest)s?\b.*|.*:"
)


def names_dates(header: str) -> bool:
    return fold(header) in DATE or fold(header) in CALENDAR


def names_ids(header: str) -> bool:
    return fold(header) in IDENTIFIER or fold(header).endswith("code")
