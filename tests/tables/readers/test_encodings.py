"""Text that is not Unicode, as Excel saves it in each language."""

import os
import random
import subprocess

import pytest

from gaintree.tables.readers.encoding import encoding_previews, local_encoding, windows_encoding
from tests.support import COMMAND
from tests.tables.reading import contents, read

WORDS = {
    "zh-CN": ("gbk", "青年 中年 是 否 一般 非常好 男 女 天气 晴 雨 色泽 阿里·木"),
    "zh-TW": ("cp950", "青年 中年 是 否 一般 天氣 晴 雨 類別 紅 綠"),
    "ja": ("cp932", "天気 晴れ 雨 はい いいえ 男 女 テニス"),
    "ko-KR": ("cp949", "날씨 맑음 흐림 예 아니오 남 여 높음"),
    "de-DE": ("cp1252", "Größe groß bewölkt Maß Öl für"),
    "en-US": ("cp1252", "café naïve °C °F µm €"),
    "pt-BR": ("cp1252", "Situação não ótimo média"),
    "pl": ("cp1250", "Dochód średni Kupił żółty"),
    "ru": ("cp1251", "да нет погода солнце дождь возраст"),
    "tr": ("cp1254", "güneşli yağmur hayır Yaş ılık"),
}


def speak(language):
    local_encoding.set(windows_encoding(language))


@pytest.mark.parametrize("language", WORDS)
def test_a_few_words_among_english_ones_are_read_in_the_users_language(language):
    (encoding, words), rng = WORDS[language], random.Random(language)
    speak(language)
    for _ in range(20):
        some = rng.sample(words.split(), 3)
        labels = some + rng.choices(some, k=rng.choice([2, 14, 200]))
        lines = [f"{rng.choice(['sunny', 'rain'])},{rng.randint(1, 999)},{label}" for label in labels]
        table = read("\r\n".join(["outlook,income,class", *lines]).encode(encoding))
        assert contents(table)["class"] == labels


@pytest.mark.parametrize("language", ["en-GB", "zh-CN", "ru", "C"])
def test_gbk_and_unicode_are_read_in_any_language(language):
    speak(language)
    for encoding in ("gbk", "utf-8", "utf-8-sig", "utf-16"):
        table = read("sky,好瓜\nsun,是\nrain,否\nsun,是\n".encode(encoding))
        assert contents(table)["好瓜"] == ["是", "否", "是"]


def test_degrees_stay_numbers():
    speak("en-US")
    table = read("Temp,Play\n25°C,yes\n12°C,no\n11°C,no\n".encode("cp1252"))
    assert contents(table)["Temp"] == [25, 12, 11]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_late_word_is_not_missed(encoding):
    speak("en-US")
    table = read(("sky,go\n" + "sunny,yes\nrain,no\n" * 30_000 + "多云,是\n").encode(encoding))
    assert table.columns[0].values == ("sunny", "rain", "多云")


def test_the_names_of_languages():
    names = ["zh", "zh-Hant-HK", "zh_TW.UTF-8", "sr-Latn", "sr-RS", "fr_FR@euro", "C.UTF-8", "POSIX", "*", ""]
    assert list(map(windows_encoding, names)) == [
        *("gb18030", "cp950", "cp950", "cp1250", "cp1251", "cp1252"),
        *[None] * 4,
    ]


def test_the_other_readings_differ_and_include_the_right_one():
    content = "Dochód,Kupił\nśredni,tak\nniski,nie\n".encode("cp1250")
    readings = dict(encoding_previews(content, "cp1252"))
    assert readings["cp1250"] == "Dochód Kupił średni"
    assert "Dochód Kupi³ œredni" not in readings.values()
    assert encoding_previews(b"a,b\n1,2\n", None) == []


@pytest.mark.skipif(os.name == "nt", reason="There the system's code page counts.")
def test_a_command_takes_the_systems_language(tmp_path):
    (file := tmp_path / "t.csv").write_bytes(
        "Dochód,Kupił\nśredni,tak\nniski,nie\nniski,nie\n".encode("cp1250")
    )
    environment = os.environ | {"LC_ALL": "pl_PL.UTF-8", "PYTHONUTF8": "1"}
    printed = subprocess.check_output([*COMMAND, "grow", file], env=environment, stderr=subprocess.DEVNULL)
    assert "średni" in printed.decode()
