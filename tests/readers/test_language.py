import pytest
from readers.samples import RU, UKRAINIAN, ZH, ZH_TRADITIONAL

from spacy_argmine.readers.language import detect_language


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        (RU, "ru"),
        (RU.upper(), "ru"),
        ("Нет", "ru"),
        ("Съезд объявил перерыв", "ru"),
        ("Больша́я доро́га ведёт к большо́му за́мку", "ru"),
        (
            "Apple iPhone Pro Max и Samsung Galaxy Ultra дороги: https://a.example/x-y/z?q=w",
            "ru",
        ),
        (
            "Он сказал: «Дякую, друзі», и это было очень приятно, потому что его ждали.",
            "ru",
        ),
        ("Новость из Японии: слово 日本 означает название страны.", "ru"),
        ("word " * 150 + RU * 9 + " word" * 150, "ru"),
        (ZH, "zh"),
        (ZH_TRADITIONAL, "zh"),
        (
            "Google DeepMind和OpenAI发布GPT，见https://a.example/news/some-long-page",
            "zh",
        ),
        ("这家叫“花の店”的小店不该关门。", "zh"),
        ("动画片《となりの猫》上映三十年了，至今仍有很多观众喜欢它。", "zh"),
        ("俄语的 спасибо 是谢谢的意思。", "zh"),
        *[
            (text, "ru")
            for text in ("Бред", "И да,", "А у нас", "ахахаха", "+100500 лайк")
        ],
        ("Я cчитaю, чтo мocт нyжнo чинить. Кoнeчнo, этo дopoгo.", "ru"),
        ("[id123|Ivan Petrov], нет", "ru"),
        ("//@Sunny_day2020: //@little_tiger88: 这样不对，应该改。[good][doge]", "zh"),
        ("回复@Big-Tom:对[doge][Facepalm] http://t.cn/A6xyz12", "zh"),
        ("Taylor Swift Eras Tour 太棒了", "zh"),
        ("呢個唔得", "zh"),
        ("这样不对", "zh"),
        ("Ну что ещё за кринж", "ru"),
        ("", None),
        ("12 345 🙂 https://a.example/b", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_languages(text, lang):
    assert detect_language(text) == lang


@pytest.mark.parametrize(
    "text",
    [
        UKRAINIAN,
        "Це дуже погана думка",
        "Менің ойымша, бұл жолды жабуға болмайды, өйткені басқа көлік жоқ.",
        "Я лічу, што гэтую лінію нельга закрываць.",
        "Мисля, че това е лоша идея, защото градът ще остане без транспорт.",
        "この路線は廃止すべきではないと思います。",
        "政府、来年度予算案を閣議決定した",
        # Each has a word or a character that would show one of ours.
        "Він сказав мені что треба йти, і ми пішли додому, бо вже було пізно.",
        "中国語では「这个」と書きますが、日本語ではそう書きません。",
        "市議会は十日、来年度予算案の概要を発表。",
        "Не е нужно да се строи нов мост, защото старият още работи добре.",
        "Той има голямо его, но никога не признава грешките си пред хората.",
        "Той ме попита что случилось, а аз не знаех какъв отговор да му дам.",
        "Гэта было не так добра, як здавалася, але мы яшчэ паспрабуем.",
        "Сваке године идемо у которски залив, зато што се тамо увек лепо одморимо.",
        "이 노선은 폐지하면 안 된다고 생각합니다.",
        "I think that the tram line must stay open, as they say in 北京 and in Москва.",
        "Breaking News",
        RU.encode().decode("cp1251", "replace"),
        RU.encode().decode("koi8-r"),
        RU.upper().encode("cp1251").decode("koi8-r"),
    ],
    ids=range(21),
)
def test_other_languages_and_wrong_encodings_are_refused(text):
    with pytest.raises(ValueError, match="another language.*--lang"):
        detect_language(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (UKRAINIAN, "Ukrainian"),
        ("この路線は廃止すべきではないと思います。", "Japanese"),
        ("I think that the tram line must stay open. " * 40, "English"),
    ],
    ids=range(3),
)
def test_the_other_language_is_named(text, name):
    with pytest.raises(ValueError, match=f"another language: {name}"):
        detect_language(text)


def test_words_in_square_brackets_show_their_language():
    assert detect_language("[我反对这个政策]") == "zh"
    assert detect_language("[doge][打call]") is None
