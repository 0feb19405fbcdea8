"""The words with which people label a row that sums up the others."""

import re

_TOTAL = (
    r"(?:sub-?)?total[st]?|totale|totaux|totais|totaal|sum|summe|summa|suma|somme|somma|soma"
    r"|(?:ins)?gesamt(?:summe|ergebnis)?|razem|ogółem|celkem|součet|összesen|yhteensä|i alt"
    r"|toplam|σύνολο|итого?|всего|сумма|разом|усього|всього|σ|∑|合计|总计|合計"
)
_MEAN = (
    r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|medelvärde"
    r"|gennemsnit|gjennomsnitt|keskiarvo|średnia|průměr|átlag|ortalama|среднее|середнє|平均"
)
SUMMARY = re.compile(
    rf"\W*(?:(?:grand|overall|общий|общая) )?(?:(?P<total>{_TOTAL})|{_MEAN})(?:\W+\w+){{0,2}}\W*",
    re.IGNORECASE,
)
SUBTOTAL = re.compile(rf"(?:^(?:{_TOTAL})\b|\b(?:{_TOTAL})\W*$)", re.IGNORECASE)
# These may be a name or a category as well, so they count only with more evidence.
STATISTIC = re.compile(
    r"(?:(?P<mean>m[eé]dia)|median|mode|min(?:imum)?|max(?:imum)?|range|count|n|s\.?d|se|sem|cv"
    r"|var(?:iance)?|(?:st|std|standard)\W*(?:dev|deviation|error)?)\W*",
    re.IGNORECASE,
)
