import pytest

from segmentation import AnalysedText
from segmentation.cues import paper
from segmentation.word_lists import CONJUNCTIONS, DEMONSTRATIVES


def fired(text, group, point=0):
    values = dict(zip(paper.NAMES, AnalysedText(text).paper_values[:, point], strict=True))
    return {
        name.removeprefix("next/"): values[name] for name in paper.GROUPS[group] if values[name]
    }


def test_there_are_23_cues_in_7_groups():
    assert [*map(len, paper.GROUPS.values())] == [4, 6, 3, 1, 4, 1, 4]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("空は青い。鳥が飛ぶ。", {"previous/wa", "ga"}),
        ("鳥が飛ぶ。空は青い。", {"previous/ga", "wa"}),
        ("歩いた。象は鼻が長く、耳は大きい。", {"wa", "ga"}),
        ("歩いた。走るのは楽しい。", {"wa"}),
        ("走ったが、遅れた。駅には行かない。", set()),
        ("歩いた。「空は青い」と書いた。", set()),
        ("「歩いた。「空」は青い。", {"wa"}),
    ],
)
def test_particles(text, expected):
    assert fired(text, "particles") == dict.fromkeys(expected, 1)


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("また", "addition"),
        ("そのうえ、", "addition"),
        ("とりわけ", "emphasis"),
        ("なぜなら", "explanation"),
        ("ただ、", "explanation"),
        ("したがって", "consequence"),
        ("だから", "consequence"),
        ("だからといって", "contrast"),
        ("併し", "contrast"),
        ("ところが", "contrast"),
        ("ところで", "change"),
        ("さて、", "change"),
        ("ただの", None),
        ("一方の", None),
        ("またたく", None),
        ("「しかし」と", None),
    ],
)
def test_conjunctions(opening, name):
    assert fired(f"晴れた。{opening}星を見た。", "conjunctions") == (
        {f"conjunction/{name}": 1} if name else {}
    )


def test_every_listed_conjunction_and_demonstrative_is_found():
    for word, name in CONJUNCTIONS.items():
        assert fired(f"晴れた。{word}、星を見た。", "conjunctions") == {f"conjunction/{name}": 1}, (
            word
        )
    for word, name in DEMONSTRATIVES.items():
        found = [
            fired(f"晴れた。{word}{rest}。", "anaphora")
            for rest in ("事情がある", "を見た", "して見た")
        ]
        assert {f"demonstrative/{name}": 1} in found, word


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("あの星を見た。", "a"),
        ("これを見た。", "ko"),
        ("此の星を見た。", "ko"),
        ("そうした星を見た。", "so"),
        ("しかし、その星を見た。", "so"),
        ("ああ、星だ。", None),
        ("そこで星を見た。", None),
        ("星とその月を見た。", None),
    ],
)
def test_demonstratives(sentence, name):
    assert fired(f"晴れた。{sentence}", "anaphora") == (
        {f"demonstrative/{name}": 1} if name else {}
    )


@pytest.mark.parametrize(
    ("sentence", "is_missing"),
    [
        ("駅へ歩いた。", True),
        ("「雨が降る」と言った。", True),
        ("私も歩いた。", False),
        ("雨が降る。", False),
    ],
)
def test_missing_subject(sentence, is_missing):
    assert bool(fired(f"空は青い。{sentence}", "subject")) == is_missing


TYPES = {
    "narrative": "雨が降った。 山が高い。 本を読んでいます。 彼は来ませんでした。 机がある。",
    "judgement": """
        雨が降るだろう。 雨らしい。 来るかもしれません。 良いと思う。 行くべきだ。 雨のようです。
        守らねばならぬ。 来るはずだった。 嘘に違いない。 重要だと考えられる。 噂に過ぎない。
        行ってはいけない。 行かざるをえない。 来そうだ。 雨だとみられている。 そんな気がする。
    """,
    "assertion": "これは本だ。 猫である。 春です。 来たのだ。 犬ではない。 学生でした。",
    "other": "雨が降るか。 本当？ 走れ。 満開の桜。 「雨だ。」",
}


@pytest.mark.parametrize("name", TYPES)
def test_same_sentence_type(name):
    first = TYPES[name].split()[0]
    for other_name, others in TYPES.items():
        for other in others.split():
            expected = {f"same_type/{name}": 1} if other_name == name else {}
            assert fired(f"{first}\n{other}", "sentence_types") == expected, other


def test_changes_of_the_main_chains_modifier_add_up():
    text = "白い花だ。白い花を見る。花を摘む。赤い花と野の花だ。野の花を飾る。高い山と低い山だ。"
    counts = [fired(text, "modifiers", point).get("new_modifier", 0) for point in range(5)]
    assert counts == [0, 0, 2, 0, 0]


def test_chain_starts_ends_and_gaps():
    text = "走る。猫と犬だ。猫と犬だ。寝る。寝る。犬だ。猫だ。寝る。"
    assert [fired(text, "chains", point) for point in range(7)] == [
        {"chain_start": 2},
        {},
        {"previous/gap_start": 1},
        {},
        {},
        {"previous/chain_end": 1, "gap_end": 1},
        {"previous/chain_end": 1},
    ]


def test_english_has_only_the_chain_cues():
    text = AnalysedText("It rains. However, cats sleep. Cats purr. It ends.")
    assert {
        name for name, row in zip(paper.NAMES, text.paper_values, strict=True) if row.any()
    } == {
        "next/chain_start",
        "previous/chain_end",
    }
