import random

import numpy as np
import pytest

from segmentation import AnalysedText
from segmentation.choosing import SentenceCandidate, SentenceChooser
from segmentation.modality import modality_of, only_announces
from segmentation.paragraphs import DividedText

# Model-written. Each section ends in what the speaker wants.
SPEECH = [
    [
        "初めに、駅前の駐輪場について質問します。",
        "駅の周りには毎朝たくさんの自転車が並び、歩道をふさいでいます。",
        "先月も、車いすの方が通れずに車道へ出たと聞きました。",
        "市は北口の空き地に駐輪場を増やすべきだと考えます。",
        "近くの商店街からも同じ声が届いています。",
    ],
    [
        "次に、学校給食の無償化について質問します。",
        "食材の値段は三年で二割ほど上がりました。",
        "隣の町では昨年から小学校の給食費を町が負担しています。",
        "来年度の予算で給食費を全額補助するよう、強く求めます。",
        "調理員の皆さんには日ごろから頭が下がる思いです。",
    ],
    [
        "最後に、河川の堤防について質問します。",
        "昨年の台風では川の水位があと少しで堤防を越えるところでした。",
        "下流の住宅地には千世帯ほどが暮らしています。",
        "堤防のかさ上げ工事をいつ始めるのか、市長にお尋ねします。",
    ],
]


def divide(sections, between=""):
    texts = [between.join(section) for section in sections]
    text = AnalysedText(between.join(texts))
    starts = np.cumsum([len(section) + len(between) for section in texts])
    return DividedText(text, np.isin(text.offsets, starts))


def summary(divided, share):
    return [*map(divided.text.sentence_text, divided.summariser.within(share))]


def test_each_paragraph_gives_its_request_wherever_that_stands():
    assert summary(divide(SPEECH), 0.25) == [SPEECH[0][3], SPEECH[1][3], SPEECH[2][3]]


def test_an_english_speech_gives_its_demands():
    sections = [
        [
            "The old bridge was opened in the spring of a very wet year.",
            "The council must repair the bridge before the winter floods arrive.",
            "Many people walk over the river on their way to the market.",
        ],
        [
            "The library has a reading room with tall windows and long tables.",
            "In short, a town that closes its library gives up on its children.",
            "Pupils often sit there until the caretaker locks the doors.",
        ],
    ]
    assert summary(divide(sections, " "), 0.4) == [sections[0][1], sections[1][1]]


def test_a_report_keeps_its_lead_below_a_headline():
    lead = "県は三日、湾岸の風力発電所の建設計画を認可したと発表した。"
    others = [
        "風力発電所は湾岸の沖合に建設され、発電した電力は県内の工場に送られる。",
        "漁協は説明会で、工事中の騒音や漁場への影響を指摘していた。",
    ]
    assert summary(divide([["風力発電を認可", lead, *others]], "\n"), 0.4) == [lead]


@pytest.mark.parametrize("share", [0, 0.01, 0.1, 0.2, 0.3, 0.5, 0.8, 0.99])
def test_a_summary_fits_its_share_and_repeats_nothing(share):
    reworded = "市は北口の空き地に駐輪場をもっと増やすべきであります。"
    divided = divide([*SPEECH, [*SPEECH[1], reworded]])
    chosen = summary(divided, share)
    assert sum(map(len, chosen)) <= share * len(divided.text.text)
    assert len({*chosen}) == len(chosen) and not {reworded, SPEECH[0][3]} <= {*chosen}
    assert bool(chosen) == (share >= 0.1)


def test_the_whole_share_is_the_whole_text():
    assert summary(divide([*SPEECH, SPEECH[0]]), 1) == [
        *SPEECH[0],
        *SPEECH[1],
        *SPEECH[2],
        *SPEECH[0],
    ]


def test_a_strong_paragraph_leaves_room_for_a_weak_one():
    strong = [
        "北町の道路と水道を早く整備すべきです。",
        "病院の医師と看護師を増やすべきです。",
        "公園の遊具と花壇を直すよう求めます。",
    ]
    weak = ["庭の梅が咲いて、小鳥が枝に来ていた。"]
    assert weak[0] in summary(divide([strong, weak]), 0.55)


def test_headings_name_what_each_paragraph_announces():
    headings = [paragraph.heading for paragraph in divide(SPEECH).paragraphs]
    assert headings == ["駅前の駐輪場", "学校給食の無償化", "河川の堤防"]


def test_a_writers_heading_is_kept_and_no_paragraph_goes_without():
    sections = [["■雨の日の過ごし方", "窓辺で本を読む。"], ["そうだ。", "それでいい。"]]
    headings = [paragraph.heading for paragraph in divide(sections, "\n").paragraphs]
    assert headings == ["雨の日の過ごし方", "そうだ。"]


def test_paragraphs_on_one_subject_get_different_headings():
    first, second = divide([SPEECH[2], SPEECH[2]]).paragraphs
    assert first.heading != second.heading


@pytest.mark.parametrize(
    ("sentence", "modality"),
    [
        ("制度を改めなければならない。", "demand"),
        ("その日は歩いて帰らなければならなかった。", "none"),
        ("彼は「制度を改めるべきだ」と手紙に書いた。", "none"),
        ("辞めねばならぬ人があるとする。", "none"),
        ("もちろん費用も考えなければならない。", "none"),
        ("市長の考えをお聞かせください。", "question"),
        ("来年から順に建て替えてまいります", "pledge"),
        ("要するに、時間が足りなかった。", "conclusion"),
        ("これは誤解ではないだろうか。", "claim"),
        ("必要な書類は窓口で配っている。", "none"),
        ("We will rebuild the school.", "pledge"),
        ("She bought mustard.", "none"),
    ],
)
def test_modality(sentence, modality):
    assert modality_of(sentence) == modality


def test_an_announcement_is_told_from_a_request():
    assert only_announces("次に、観光について述べます。")
    assert not only_announces("観光について、宿泊税を導入すべきです。")


def plainly_chosen(candidates, room):
    """Work out every gain again at every step."""
    chosen = []
    while True:
        said = {term for number in chosen for term in candidates[number].weights}
        gains = {
            number: factor * sum([w * 0.2 if term in said else w for term, w in weights.items()])
            for number, (weights, factor, length) in enumerate(candidates)
            if weights and length <= room
            if all(
                len(weights.keys() & candidates[other].weights) <= 0.6 * len(weights)
                for other in chosen
            )
        }
        if not gains:
            return chosen
        chosen.append(max(gains, key=gains.get))
        room -= candidates[chosen[-1]].length


@pytest.mark.parametrize("seed", range(20))
def test_the_heap_chooses_as_a_full_search_does(seed):
    draw = random.Random(seed)
    candidates = [
        SentenceCandidate(
            {term: draw.choice([1, 2]) for term in draw.sample(range(25), draw.randrange(7))},
            draw.choice([0.5, 1]),
            draw.randint(5, 40),
        )
        for _ in range(30)
    ]
    assert [*SentenceChooser(candidates).choose(range(30), 200)] == plainly_chosen(candidates, 200)
