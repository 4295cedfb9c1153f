"""PMML in the manner of other programs, and a way to damage it."""

import re

from gaintree.formats.pmml.writer import pmml
from tests.formats.export_cases import case

COLOURS = "".join(f'<Value value="{name}"/>' for name in ("red", "green", "deep blue", "grey"))
FIELDS = f"""
<DataField name="x" optype="continuous" dataType="double"/>
<DataField name="z" optype="continuous" dataType="double"/>
<DataField name="n" optype="continuous" dataType="integer"/>
<DataField name="colour" optype="categorical" dataType="string">{COLOURS}</DataField>
<DataField name="open" optype="categorical" dataType="string"/>
<DataField name="grade" optype="ordinal" dataType="integer">
<Value value="1"/><Value value="2"/><Value value="3"/></DataField>
"""
CELLS = {
    "x": [-1, 0, 0.09, 0.3, 1, 1.5, 2, 2.5, 3, 9],
    "z": [0, 0.7, 0.71, 5, 6],
    "n": [1, 3, 4, 8],
    "colour": ["red", "green", "deep blue", "grey"],
    "open": ["p", "q", "r"],
    "grade": [1, 2, 3],
}
LAST = 'noTrueChildStrategy="returnLastPrediction"'
TRUE = "<True/>"
OPERATORS = {"<": "lessThan", "<=": "lessOrEqual", ">": "greaterThan", ">=": "greaterOrEqual"}
OPERATORS |= {"=": "equal", "!=": "notEqual"}


def document(root, model="", before="", function="classification", version="4_4"):
    classes = '"categorical" dataType="string"><Value value="a"/><Value value="b"/><Value value="c"/>'
    target = classes if function == "classification" else '"continuous" dataType="double">'
    schema = "".join(f'<MiningField name="{name}"/>' for name in CELLS)
    return f"""<?xml version="1.0"?>
<PMML xmlns="http://www.dmg.org/PMML-{version}" version="{version.replace("_", ".")}"><Header/>
<DataDictionary>{FIELDS}<DataField name="y" optype={target}</DataField></DataDictionary>
<TreeModel functionName="{function}" {model}>
<MiningSchema>{schema}<MiningField name="y" usageType="predicted"/></MiningSchema>
{before}{root}</TreeModel></PMML>"""


def simple(text):
    field, sign, value = text.split(" ", 2)
    return f'<SimplePredicate field="{field}" operator="{OPERATORS[sign]}" value="{value}"/>'


def among(field, values, how="isIn"):
    array = f'<Array type="string">{values}</Array>'
    return f'<SimpleSetPredicate field="{field}" booleanOperator="{how}">{array}</SimpleSetPredicate>'


def compound(how, *tests):
    inside = "".join(test if test.startswith("<") else simple(test) for test in tests)
    return f'<CompoundPredicate booleanOperator="{how}">{inside}</CompoundPredicate>'


def node(test, score, *children, **counts):
    start = "<Node" + ("" if score is None else f' score="{score}"')
    start += f' recordCount="{sum(counts.values())}">' if counts else ">"
    shares = "".join(f'<ScoreDistribution value="{name}" recordCount="{n}"/>' for name, n in counts.items())
    return f"{start}{test if test.startswith('<') else simple(test)}{shares}{''.join(children)}</Node>"


def derived(*fields):
    inside = "".join(
        f'<DerivedField name="{name}" optype="continuous" dataType="{kind}">{expression}</DerivedField>'
        for name, kind, expression in fields
    )
    return f"<LocalTransformations>{inside}</LocalTransformations>"


CASTS = derived(
    ("float(x)", "float", '<FieldRef field="x"/>'),
    ("double(float(x))", "double", '<FieldRef field="float(x)"/>'),
    ("float(z)", "float", '<FieldRef field="z"/>'),
)
MISSING_X = '<SimplePredicate field="x" operator="isMissing"/>'
DOCUMENTS = {
    "JPMML": document(
        node(
            TRUE,
            None,
            node("double(float(x)) <= 0.1", "a", a=5),
            node("float(z) <= 0.7", None, node("colour != red", "b", b=3), node(TRUE, "c", b=1, c=2)),
            node(TRUE, "c", c=4),
        ),
        'missingValueStrategy="nullPrediction"',
        CASTS,
    ),
    "JPMML, compact": document(
        node(
            TRUE,
            "c",
            node("x <= 1", "b", node("colour = red", "a", a=2), node("colour = grey", "c", c=1), b=7),
            node("x <= 2", "a", a=3),
            node("z > 5", "b", b=2),
            c=12,
        ),
        LAST,
    ),
    "JPMML, compact regression": document(
        node(TRUE, 1.5, node("x > 2", 2.5, node("z <= 5", -3)), node("colour = green", 4), node("x < 0", 7)),
        LAST,
        function="regression",
    ),
    "rpart": document(
        node(
            TRUE,
            "a",
            node(compound("surrogate", "x < 2.5", "z >= 5"), "a", a=6, b=1),
            node(
                compound("surrogate", "x >= 2.5", "z < 5"),
                "b",
                node(compound("surrogate", among("colour", '"deep blue" red'), "n < 2"), "b", b=4),
                node(compound("surrogate", among("colour", '"green"'), "n >= 2"), "c", c=3),
                b=5,
                c=3,
            ),
            a=6,
            b=6,
            c=3,
        ),
        LAST,
        version="4_3",
    ),
    "KNIME": document(
        node(
            TRUE,
            "a",
            node("open = p", "b", node("n <= 3", "b", b=2.0), node("n >= 4", "c", c=1.0), b=2.0, c=1.0),
            node("open = q", "a", a=4.0),
            a=4.0,
            b=2.0,
            c=1.0,
        ),
        f'missingValueStrategy="lastPrediction" {LAST}',
        version="4_2",
    ),
    "SPSS": document(
        node(
            TRUE,
            "b",
            node("x > 2.5", "c", node("grade <= 2", "c", c=2), node("grade > 2", "a", a=1), a=1, c=2),
            node(compound("or", "x <= 0", MISSING_X), "a", a=2),
            node(compound("and", "x > 0", "x <= 1.5"), "b", b=4),
            node(
                compound("and", "x > 1.5", "x <= 2.5"),
                "a",
                node(compound("or", "colour = red", "colour = grey"), "a", a=1),
                node(among("colour", "red grey", "isNotIn"), "c", c=1),
                a=1,
                c=1,
            ),
            a=4,
            b=4,
            c=3,
        ),
        version="4_1",
    ),
    "gaps between ranges": document(
        node(
            TRUE,
            "b",
            node("x < 0", "a", a=1),
            node("x = 1", "b", b=2),
            node("x >= 3", "c", c=1),
            a=1,
            b=2,
            c=1,
        ),
        LAST,
    ),
}
ODD = ["", "0", "-1", "1e308", "-1e308", "1e18", "5e-324", "nan", "x", "y", "float", "date", "{}", "[1]", "²"]


def originals():
    return [*DOCUMENTS.values(), *(pmml(case(name)[0]) for name in ("bins of dates", "digits", "Chinese"))]


def damaged(text, rng):
    """Mostly still XML, so that the damage reaches the reader."""
    for _ in range(rng.randint(1, 3)):
        pattern = rng.choice(
            [r'(?<==")[^"]*', r' \w+="[^"]*"', r"<\w[^<>]*/>", r"<Node(?:(?!<Node).)*?</Node>"]
        )
        if found := list(re.finditer(pattern, text)):
            one, other = rng.choice(found), rng.choice(found)[0]
            new = rng.choice(["", other, one[0] + other, rng.choice(ODD)])
            text = text[: one.start()] + new + text[one.end() :]
    return text.encode()
