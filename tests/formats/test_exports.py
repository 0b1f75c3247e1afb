import json
import shutil
import subprocess
from io import BytesIO

import networkx
import pytest
from formats.graphs import (
    CHINESE,
    ESSAY,
    HOSTILE,
    REPORT,
    make_record,
    random_record,
    triples,
    units,
)
from lxml import etree

import spacy_argmine
from spacy_argmine.formats.exports import EXPORTS, export
from spacy_argmine.formats.graph import from_record
from spacy_argmine.formats.spacy_doc import to_doc
from spacy_argmine.record import to_record

RECORDS = [ESSAY, *map(random_record, range(30))]
SVG = "{http://www.w3.org/2000/svg}"


def texts_of(record):
    return [record["text"][unit["start"] : unit["end"]] for unit in record["adus"]]


def read_xaif(record):
    arguebuf = pytest.importorskip("arguebuf")
    data = json.loads(export(record, "xaif")[".json"])
    assert data["text"] == record["text"]
    graph = arguebuf.load.xaif(data)
    assert len(graph.nodes) == len(data["AIF"]["nodes"])
    assert len(graph.edges) == len(data["AIF"]["edges"])
    return graph


def test_arguebuf_reads_exactly_our_edges():
    graph = read_xaif(ESSAY)

    def name(node):
        if node.id in graph.atom_nodes:
            return int(node.id) - 1
        first_source = min(int(n.id) - 1 for n in graph.incoming_nodes(node))
        return f"{type(node.scheme).__name__} {node.scheme.name} {first_source}"

    assert {(name(e.source), name(e.target)) for e in graph.edges.values()} == {
        (2, "Support DEFAULT 2"),
        (3, "Support DEFAULT 2"),
        ("Support DEFAULT 2", 1),
        (4, "Attack DEFAULT 4"),
        ("Attack DEFAULT 4", 1),
        (5, "Attack DEFAULT 5"),
        ("Attack DEFAULT 5", "Attack DEFAULT 4"),
        (6, "Support EXAMPLE 6"),
        ("Support EXAMPLE 6", 3),
    }


def test_xaif_of_any_forest():
    for record in RECORDS:
        graph = read_xaif(record)
        assert {int(id_) - 1: n.text for id_, n in graph.atom_nodes.items()} == {
            i: text
            for i, text in enumerate(texts_of(record))
            if record["adus"][i]["label"] != "neut"
        }
        after = {edge.source.id: edge.target.id for edge in graph.edges.values()}
        relations = triples(record["relations"])
        assert len(graph.edges) == sum(1 if r == "add" else 2 for _, r, _ in relations)
        for source, type_, target in relations:
            scheme, target = after[str(source + 1)], str(target + 1)
            if type_ == "add":
                assert scheme == after[target]
            else:
                assert after[scheme] == (after[target] if type_ == "und" else target)
                kind = type(graph.nodes[scheme].scheme).__name__
                assert kind == ("Attack" if type_ in ("reb", "und") else "Support")


def test_xml_is_valid(eval_dir):
    dtd = etree.DTD(BytesIO((eval_dir / "arggraph.dtd").read_bytes()))
    ids = ["", "7", "e1", "a2", "c3", "-x", 'мой файл.txt:3 "<&>"', "文章🙂", "²", 12]
    for record in [*RECORDS, *({**ESSAY, "id": id_} for id_ in ids)]:
        dtd.assertValid(etree.fromstring(export(record, "arggraph")[".xml"].encode()))


def test_xml_aims_und_and_add_at_edges():
    root = etree.fromstring(export(ESSAY, "arggraph")[".xml"].encode())
    edges = {edge.get("src"): edge for edge in root.iter("edge")}
    assert edges["a4"].get("trg") == edges["a3"].get("id")
    assert edges["a6"].get("trg") == edges["a5"].get("id")
    assert "e1" not in edges  # the neut unit


@pytest.mark.parametrize("format", ["arggraph", "brat"])
def test_convert_reads_our_files_back(convert, format):
    files = {
        record["id"] + suffix: text
        for record in RECORDS
        for suffix, text in export(record, format).items()
    }
    docs, report = convert(files, format)
    assert "snapped" not in report and "disagree" not in report
    for doc, record in zip(docs, RECORDS, strict=True):
        again = to_record(doc)
        assert again["text"] == record["text"]
        assert [{**unit, "scores": None} for unit in record["adus"]] == again["adus"]
        assert triples(again["relations"]) == triples(record["relations"])
        assert doc.spans["adus"].attrs["doc_id"] == record["id"]


@pytest.mark.parametrize("format", ["arggraph", "brat"])
def test_units_out_of_order_and_text_between_them(convert, format):
    record = make_record(
        [("строить", "mcl"), ("пора", "pro")], [], ["Я: ", " ?> ", "!"]
    )
    record["adus"].reverse()
    record["relations"] = [{"source": 0, "target": 1, "type": "sup"}]
    files = {f"a{suffix}": text for suffix, text in export(record, format).items()}
    [doc], _ = convert(files, format)
    assert doc.text == "Я: строить ?> пора!"
    assert units(doc) == [("строить", "mcl"), ("пора", "pro")]
    assert triples(doc._.arg_relations) == [(1, "sup", 0)]


def test_xml_replaces_only_what_it_cannot_hold(convert):
    record = make_record([("раз\x0cдва\x01три", "mcl")])
    [doc], _ = convert({"a.xml": export(record, "arggraph")[".xml"]}, "arggraph")
    assert doc.text == "раз два\ufffdтри"


def test_brat_has_a_line_for_each_annotation():
    record = make_record([("раз\r\nдва", "mcl"), ("три", "pro")], [(1, "sup", 0)])
    assert export(record, "brat") == {
        ".txt": "раз\r\nдва три",
        ".ann": "T1\tmcl 0 3;5 8\tраз два\nT2\tpro 9 12\tтри\nR1\tsup Arg1:T2 Arg2:T1\n",
    }


def render(record):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    source = export(record, "dot")[".dot"].encode()
    done = subprocess.run(
        ["dot", "-Tsvg"], input=source, capture_output=True, check=True
    )
    assert b"syntax" not in done.stderr
    return {
        group.findtext(f"{SVG}title"): [text.text for text in group.iter(f"{SVG}text")]
        for group in etree.fromstring(done.stdout).iter(f"{SVG}g")
        if group.get("class") in ("node", "edge")
    }


def test_graphviz_draws_the_argument():
    drawn = render(ESSAY)
    assert drawn["u1"] == ["[1] mcl", "Мост надо строить."]
    assert "u0" not in drawn
    assert {name: text for name, text in drawn.items() if "->" in name} == {
        "u2->r2": [],
        "r2->u1": ["sup"],
        "u3->r2": ["add"],
        "u4->r4": [],
        "r4->u1": ["reb"],
        "u5->r4": ["und"],
        "u6->u3": ["exa"],
    }


def test_graphviz_shows_hostile_text_as_text():
    texts = [*HOSTILE, "очень " * 3000 + "длинно"]
    drawn = render(make_record([(text, "mcl") for text in texts]))
    assert len(drawn) == len(texts)
    for i, text in enumerate(texts):
        assert "".join("".join(drawn[f"u{i}"][1:]).split()) == "".join(text.split())


def test_chinese_paragraphs(convert):
    assert render(CHINESE) == {"u1": ["[1] argumentative", "我们应该多建桥。"]}
    assert [n.text for n in read_xaif(CHINESE).nodes.values()] == ["我们应该多建桥。"]
    files = {f"a{suffix}": text for suffix, text in export(CHINESE, "brat").items()}
    [doc], _ = convert(files, "brat", lang="zh")
    assert units(doc, "arg_paragraphs") == [
        ("大桥周三通车。", "non_argumentative"),
        ("我们应该多建桥。", "argumentative"),
    ]


@pytest.mark.parametrize(
    "record",
    [
        REPORT,
        CHINESE,
        make_record([], gaps=[""]),
        {**ESSAY, "relations": []},
        make_record([("Без метки.", "")]),
        {"id": "markers only", "text": "Однако."},
    ],
)
def test_only_xml_needs_a_graph(record):
    assert {format: set(export(record, format)) for format in EXPORTS} == {
        "xaif": {".json"},
        "arggraph": set(),
        "brat": {".txt", ".ann"},
        "dot": {".dot"},
    }


def test_unknown_export():
    with pytest.raises(ValueError, match="xaif, arggraph, brat, dot"):
        export(ESSAY, "png")


def test_to_networkx(blank):
    graph = spacy_argmine.to_networkx(to_doc(from_record(ESSAY), blank("ru")))
    assert list(graph) == list(range(7))
    assert graph.nodes[1] == {
        "text": "Мост надо строить.",
        "label": "mcl",
        "start": 21,
        "end": 39,
    }
    edges = sorted((s, type_, t) for s, t, type_ in graph.edges(data="type"))
    assert edges == triples(ESSAY["relations"])
    assert networkx.ancestors(graph, 1) == {2, 3, 4, 5, 6}
    saved = networkx.parse_graphml("".join(networkx.generate_graphml(graph)), int)
    assert dict(saved.edges) == dict(graph.edges)


def test_to_networkx_without_relations(blank):
    graph = spacy_argmine.to_networkx(to_doc(from_record(CHINESE), blank("zh")))
    assert dict(graph.nodes(data="label")) == {
        0: "non_argumentative",
        1: "argumentative",
    }
    assert not graph.edges
    with pytest.raises(ValueError, match="no units"):
        spacy_argmine.to_networkx(blank("ru")("Просто текст."))
