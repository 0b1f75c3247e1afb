"""The public corpora, against the counts that their papers publish."""

from collections import Counter
from zipfile import ZipFile

import pytest
from formats.graphs import units

from scripts.data import corpora
from scripts.data import written_texts as own
from spacy_argmine.formats import arggraph, brat
from spacy_argmine.formats.graph import Edge


def graphs(folder, *archives, **options):
    for name in archives:
        with ZipFile(folder / name) as archive:
            for file in archive.namelist():
                if file.endswith(".xml"):
                    yield arggraph.read(archive.read(file), file, **options)


def microtexts(folder, maker, **options):
    archives = (f"translated_part{part}_{maker}.zip" for part in (1, 2))
    return list(graphs(folder, *archives, lang="ru", **options))


def labels(graphs):
    return Counter(node.label for graph in graphs for node in graph.nodes)


@pytest.fixture(scope="module")
def essays(corpora_dir):
    return list(graphs(corpora_dir, "PersEssaysRus.zip", lang="en", encoding="utf-8"))


def test_argmicro_units(corpora_dir):
    # The paper has 983 pro and 301 mcl. One of these files is in Windows-1251.
    texts = microtexts(corpora_dir, "human", join_edus=False)
    assert len(texts) == 283
    assert labels(texts) == {"pro": 982, "opp": 253, "mcl": 302, "neut": 4}
    assert all(set("аео") & set(graph.text) for graph in texts)


def test_argmicro_relations(corpora_dir):
    texts = microtexts(corpora_dir, "machine", encoding="utf-8")
    # Each statement of a restated ADU has a copy of its edge.
    edges = {(g.id, edge.place): edge.type for g in texts for edge in g.edges}
    assert Counter(edges.values()) == {
        "sup": 730,
        "reb": 245,
        "und": 140,
        "add": 78,
        "exa": 32,
    }
    for graph in texts:
        graph.check()
    assert [graph.id for graph in texts if graph.scheme_faults()] == ["micro_c023"]


def test_persessays(essays):
    assert len(essays) == 399
    assert labels(essays) == {"pro": 4599, "opp": 703, "mcl": 746, "neut": 1229}
    types = Counter(edge.type for graph in essays for edge in graph.edges)
    assert types == {"sup": 5617, "reb": 715, "exa": 301}


def as_essay_annotation(graph):
    """The `.ann` file of Persuasive Essays that this graph would come from."""
    lines, outgoing = [], graph.outgoing()
    for i, node in enumerate(graph.nodes):
        if node.label == "neut":
            continue
        type_ = "MajorClaim"
        if node.label != "mcl":
            edge = outgoing[i][0]
            attacks = edge.type == "reb"
            if graph.nodes[edge.target].label == "mcl":
                type_ = "Claim"
                lines.append(f"A{i}\tStance T{i} {'Against' if attacks else 'For'}")
            else:
                type_, name = "Premise", "attacks" if attacks else "supports"
                lines.append(f"R{i}\t{name} Arg1:T{i} Arg2:T{edge.target}\t")
        lines.append(f"T{i}\t{type_} {node.start} {node.end}\t{graph.text_of(node)}")
    return "\n".join(lines)


def test_brat_reader_agrees_with_the_papers_conversion(essays):
    def edges(graph):
        return {
            (graph.nodes[s].start, graph.nodes[t].start): r
            for s, t, r, *_ in graph.edges
        }

    pairs = Counter()
    for essay in essays:
        ours = brat.read(
            essay.text, as_essay_annotation(essay), "a.ann", lang="en", rename=str
        )
        assert [n[:3] for n in ours.nodes] == [
            n[:3] for n in essay.nodes if n.label != "neut"
        ]
        found, published = edges(ours), edges(essay)
        assert found.keys() == published.keys()
        pairs.update((published[ends], found[ends]) for ends in found)
    # The paper's authors corrected their phrase search by reading, so some differ.
    assert {pair for pair in pairs if "reb" in pair} == {("reb", "reb")}
    agreed = pairs["exa", "exa"]
    assert agreed / (agreed + pairs["exa", "sup"]) > 0.95
    assert agreed / (agreed + pairs["sup", "exa"]) > 0.85


def test_lcmc_words(corpora_dir):
    paragraphs = corpora.lcmc_category("B", corpora_dir)
    assert sum(not word.is_punct for p in paragraphs for word in p.words) == 45221


def test_a_missing_corpus_names_the_command(tmp_path):
    with pytest.raises(FileNotFoundError, match="spacy project assets"):
        corpora.lcmc_category("B", tmp_path)


OWN = "## essay\n- Было собрание. Шёл снег.\n1 mcl | Мост нужен.\n\n2 opp reb 1 | Он дорог.\n"


def test_own_texts(write, blank, tmp_path):
    write(
        {
            "ru/opinions_01.txt": OWN,
            "zh/press_01.txt": "## news\n- 下雨了。\n+ 应该建桥。\n",
        }
    )
    [doc] = own.own_texts(blank("ru"), folder=tmp_path)
    assert doc.text == "Было собрание. Шёл снег. Мост нужен.\nОн дорог."
    assert [label for _, label in units(doc)] == ["neut", "neut", "mcl", "opp"]
    assert [Edge(**r)[:3] for r in doc._.arg_relations] == [(3, 2, "reb")]
    docs = own.own_texts(blank("zh"), folder=tmp_path)
    assert [units(doc, "arg_paragraphs") for doc in docs] == [
        [("下雨了。", "non_argumentative")],
        [("应该建桥。", "argumentative")],
    ]


def test_faults_in_own_texts(write, blank, tmp_path):
    write({"ru/opinions_01.txt": OWN + OWN.replace("reb", "sup")})
    with pytest.raises(ValueError, match="line 10: 'sup' to mcl can't come from opp"):
        own.own_texts(blank("ru"), folder=tmp_path)
