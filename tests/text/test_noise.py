"""Noise changes no result."""

import random
import textwrap

import pytest
from core.results import OPINIONS, TEXTS, UNITS, verdicts

from spacy_argmine.text.normalize import NormalText
from spacy_argmine.text.wrapping import unwrap

BEFORE = {
    "ru": [
        *("[id123|Иван], ", "[club1|Наш город], ", "[id1:bp-2_3|Анна], ", "[USER], "),
        *("Иван, ", "Ольга Петровна, ", "Саша, ", "Владимир, ", "Сергей Иванов, "),
        *("Уважаемый Пётр Ильич, ", "Иван, Мария, ", "Ivan Petrov, ", "alex_77, "),
        *("@ivan_77 ", "@ivan, @maria, ", "RT @ivan: ", "@id1 (Иван), ", "👍 "),
        *("Иван писал(а):\n", "[12.03.24, 10:15] Иван: ", "https://t.me/a/1\n\n"),
    ],
    "zh": [
        *("回复@我们应该努力:", "回覆 @小王 ：", "//@Sunny_day2020: //@tiger88: "),
        *(
            "@小王 @因此-必须 ",
            "转发微博//@小王:",
            "#我们应该努力# ",
            "[doge]",
            "回复3楼：",
        ),
    ],
}
AFTER = {
    "ru": [
        *(" https://example.org/надо?a=1", "\nvk.com/wall-1_2", " (www.example.org)"),
        *(
            ")))",
            " :-(",
            " 😀👨‍👩‍👧",
            "\n👍👍",
            " #надо #парк",
            "[12]",
            "\n* * *",
            " :D",
        ),
    ],
    "zh": [
        *("[必须的][思考] http://t.cn/A6xyz12", "\n[good]", " @小王", "😂😂", "#必须#"),
        *("\n[允悲]", "\n [並不簡單] ", "\n[笑cry]", "[热词系列_知识增加]"),
        *(" O网页链接", "//@小王:转发微博", "(^_^)", "\nhttp://t.cn/A6"),
    ],
}


@pytest.mark.parametrize("lang", ["ru", "zh"])
def test_noise_around_a_text(lang, request):
    nlp = request.getfixturevalue(lang)
    for clean in filter(None, map(str.strip, TEXTS[lang][:4])):
        expected = verdicts(nlp(clean))
        lowered = clean[0].lower() + clean[1:]
        for typed in [
            *(noise + lowered for noise in BEFORE[lang] if "\n" not in noise),
            *(noise + clean for noise in BEFORE[lang]),
            *(clean + noise for noise in AFTER[lang]),
        ]:
            assert (
                NormalText(typed, lang).lower.strip() == NormalText(clean, lang).lower
            )
            assert verdicts(nlp(typed)) == expected, typed


SAME = [
    ("ru", "Кoнeчнo, этo дopoгo, a мocт cтap. Ho oн нyжeн.", "Конечно, это дорого, а мост стар. Но он нужен."),
    ("ru", "Мост необ-\nходимо чинить. Одна-\r\nко кто-\nто про\xad\nтив.", "Мост необходимо чинить. Однако кто-то против."),
    ("ru", "Это необ- ходимо, во- первых.", "Это необходимо, во-первых."),
    ("ru", "Санкт-\nПетербург и научно-\nучебный центр.", "Санкт-Петербург и научно-учебный центр."),
    ("ru", "Мост нужно чинить, потому\nчто он стар.", "Мост нужно чинить, потому что он стар."),
    ("ru", "Мост нужно\n\n\fчинить в\nМоскве.", "Мост нужно чинить в Москве."),
    ("ru", "Мост\nМост нужно\nчинить.\nОн стар.", "Мост\nМост нужно чинить.\nОн стар."),
    ("ru", "Мост на ул.\nМира стар. Он стоит\n5 млн рублей.", "Мост на ул. Мира стар. Он стоит 5 млн рублей."),
    ("ru", "Роман, мост нужен.", "Мост нужен."),
    ("ru", "Иван, кто за это заплатит?", "Кто за это заплатит?"),
    ("ru", "Иван, люди против, потому что шумно.", "Люди против, потому что шумно."),
    ("zh", "【#必须#】这样不对。", "这样不对。"),
    ("ru", "иван, мост нужен", "Мост нужен"),
    ("ru", "[id1|Иван],конечно,мост нужен.", "Конечно,мост нужен."),
    ("ru", "Согласен, @ivan, мост [3] нужен (https://a.org).", "Согласен, мост нужен."),
    ("ru", "Тут [id1|Иван] прав: [мост](https://a.org) и #парк нужны.", "Тут Иван прав: мост и парк нужны."),
    ("ru", "Мост нужен)) Он стар", "Мост нужен. Он стар"),
    ("zh", "由此可⻅，⻔槛太⾼。", "由此可见，门槛太高。"),
    ("zh", "这样不对[怒]，应该http://t.cn/A6改。", "这样不对，应该改。"),
    ("zh", "桥太旧了。我们应\n该修桥，\n不能再等。", "桥太旧了。我们应该修桥，不能再等。"),
]  # fmt: skip


@pytest.mark.parametrize("lang, typed, clean", SAME)
def test_noise_inside_a_text(lang, typed, clean, request):
    nlp = request.getfixturevalue(lang)
    assert NormalText(typed, lang).cased == NormalText(clean).cased
    assert verdicts(nlp(typed)) == verdicts(nlp(clean))


@pytest.mark.parametrize(
    "text",
    [
        *(f"{word}, мост нужен." for word in ("Конечно", "Россия", "Правда", "Москва", "Мир", "Да", "Люди", "Май")),
        *("Иван, мой сосед, против.", "Роман, который я читал, плох.", "Вера, надежда и любовь."),
        *("Роман, написанный давно, плох.", "Любовь, конечно, важна."),
        *("IT-компания HP и витамин C нужны.", "Это a priori плохо.", "Дом в 40 м² стоит."),
        *("Двух- и трёхэтажные дома.", "Причины: а) цена; б) шум."),
        *("Я против\nа мне нравится", "Привет\nкак дела?", "Купить:\nхлеб\nмолоко."),
        *("Плюсы трамвая\n- тихий\n- быстрый.", "Новый мост\nЕго открыли вчера."),
    ],
)  # fmt: skip
def test_what_is_no_noise(text):
    assert NormalText(text, "ru").cased == NormalText(text).cased


@pytest.mark.parametrize(
    "text",
    [
        *("回复如下：应该改。", "@小王这样不对，应该改。", "国发[2020]5号"),
        *("[我反对这个政策]", "[反对]", "桥旧了。\n ［应该修桥］。\n钱不够。"),
        "他写道[这样做是不对的]。",
    ],
)
def test_what_is_no_noise_in_chinese(text):
    assert NormalText(text, "zh").cased == NormalText(text).cased


@pytest.mark.parametrize("width", [30, 45, 60, 80])
def test_wrapped_text(nlp, width):
    clean = OPINIONS[nlp.lang]
    columns = width if nlp.lang == "ru" else width // 2
    typed = "\n\n".join(textwrap.fill(line, columns) for line in clean.splitlines())
    assert verdicts(nlp(typed)) == verdicts(nlp(unwrap(typed))) == verdicts(nlp(clean))


def test_offsets_point_into_the_typed_text(ru):
    doc = ru(
        "[id1|Иван], мост необ-\nходимо чинить 👍\nhttps://a.org\nOднaкo он дорог."
    )
    assert [span.text for span in doc.spans["adus"]] == [
        "[id1|Иван], мост необ-\nходимо чинить 👍",
        "Oднaкo он дорог.",
    ]
    markers = doc.spans["discourse_markers"]
    assert [span.text for span in markers] == ["необ-\nходимо", "Oднaкo"]


def test_noise_alone_is_no_unit(nlp):
    doc = nlp("@ivan https://a.org 👍\n)))")
    assert list(doc.spans[UNITS[nlp.lang]]) == []


def test_any_mixture_keeps_its_offsets_and_its_words(nlp):
    rng = random.Random(0)
    word = {"ru": "трамвай", "zh": "桥"}[nlp.lang]
    parts = [*BEFORE[nlp.lang], *AFTER[nlp.lang], *"\n\n\r  .,()-«»。\u0301\u200b²й"]
    for _ in range(300):
        text = "".join(rng.choices([*parts, *[f" {word} "] * 9], k=rng.randrange(14)))
        doc = nlp(text)
        free = 0
        for unit in doc.spans[UNITS[nlp.lang]]:
            assert free <= unit.start_char < unit.end_char, text
            free = unit.end_char
        covered = " ".join(unit.text for unit in doc.spans[UNITS[nlp.lang]])
        assert covered.count(word) >= NormalText(text, nlp.lang).lower.count(word), text
