import pytest

from segmentation import AnalysedText, read_thesaurus
from segmentation.thesaurus import BUILT_IN
from tests.segmentation.making import refused_with

TABLE = "核,兵器\n核,細胞\nミサイル,兵器\n染色体,細胞\n遺伝,細胞\n"


def chains(content, thesaurus=BUILT_IN):
    text = AnalysedText(content, thesaurus)
    found = {}
    for chain, *words in zip(*text.chains[:3], strict=True):
        found.setdefault(chain, []).append(text.word_table.spell(*words))
    return [*found.values()]


def test_repeated_and_related_words_link_without_a_thesaurus():
    assert chains("子どもが光を見た。子供は光りを追う。海と海だ。") == [
        ["子ども", "子供"],
        ["光", "光り"],
    ]
    assert chains("審判と大人だ。審査と大学だ。") == [["審判", "審査"]]


def test_context_chooses_the_sense():
    thesaurus = read_thesaurus("t", TABLE)
    assert chains("ミサイルだ。核だ。雨だ。雪だ。遺伝だ。", thesaurus) == [["ミサイル", "核"]]
    assert chains("ミサイルだ。雨だ。雪だ。核だ。遺伝だ。", thesaurus) == [["核", "遺伝"]]


@pytest.mark.parametrize(
    ("table", "content", "linked"),
    [
        (
            "りんご,果物\nバナナ,果物",
            "リンゴを買う。バナナを食べる。林檎だ。",
            ["リンゴ", "バナナ", "林檎"],
        ),
        ("子ども,家族\n親,家族", "子供が走る。親が追う。", ["子供", "親"]),
        (
            "自動車,乗り物\nバス,乗り物",
            "自動車で行く。自動ドアが開く。バスで帰る。",
            ["自動車", "バス"],
        ),
        ("か,虫\nハエ,虫\nアリ,虫", "ハエだろうか。アリだろうか。", ["ハエ", "アリ"]),
        (
            "Power plants,energy\ncoal,energy",
            "A power plant shut. Coal is dear.",
            ["power plant", "Coal"],
        ),
    ],
)
def test_an_own_table_is_matched_as_people_spell(table, content, linked):
    assert chains(content, read_thesaurus("t", table)) == [linked]


def test_distant_words_do_not_link():
    assert chains("ミサイルだ。" + "走る。" * 12 + "核だ。", read_thesaurus("t", TABLE)) == []


@pytest.mark.parametrize(
    "text",
    [
        "# Japanese Wordnet\tjpn\n02084071-n\tjpn:lemma\t犬\n02084071-n\tjpn:def\t0\t家畜\n"
        "02084071-n\tjpn:lemma\tドッグ\n",
        "02084071-n\t犬\thand\r\n02084071-n\tドッグ\tmono\r\n",
        "000001,1,0,1,0,0,0,(),犬,,\n000001,1,0,2,0,0,0,(),ドッグ,,\n\n000002,1,2,1,0,0,0,(),猫,,\n",
        "犬,動物\nドッグ,動物\n",
        "類語表,,\n,犬,動物\n,ドッグ,動物\n",
        "Word, Class\r\n犬, 動物\r\n\r\nﾄﾞｯｸﾞ, 動物\r\n",
        "分類\t単語\n動物\t犬\n動物\tドッグ",
    ],
)
def test_formats(text):
    classes = read_thesaurus("t", text).classes
    assert classes.keys() == {"犬", "ドッグ"} and classes["犬"] == classes["ドッグ"]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("", "empty_thesaurus"),
        ("犬,動物\n猫\n", "bad_thesaurus_row"),
        ('"犬,動物\n', "bad_thesaurus_row"),
    ],
)
def test_bad_tables(text, key):
    with refused_with(key):
        read_thesaurus("t", text)
