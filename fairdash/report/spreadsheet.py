"""Tables as CSV in which no text becomes a formula."""

import pandas as pd

_FORMULA = r"^(?=\s*[=+\-@]|[\t\r])(?![+-]?[\d.,]*%?$)"


def _defused(texts: pd.Series) -> pd.Series:
    if texts.dtype.kind in "biufM":
        return texts
    values = texts.astype("category")
    names = pd.Series(values.cat.categories.astype(str), dtype=object)
    safe = names.str.replace(_FORMULA, "'", regex=True)
    return values.map(dict(zip(values.cat.categories, safe, strict=True)))


def as_csv(table: pd.DataFrame) -> bytes:
    """UTF-8 with the mark by which spreadsheets recognise it. The index is left out."""
    header = _defused(pd.Series(table.columns, dtype=object)).tolist()
    columns = {position: _defused(column) for position, (_, column) in enumerate(table.items())}
    text = pd.DataFrame(columns).to_csv(index=False, header=header, float_format="%.15g")
    return text.encode("utf-8-sig")
