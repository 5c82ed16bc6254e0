import random

import numpy as np
import pytest

from language.phrases import find_phrases
from language.tokens import tokenize, tokens_of_tags
from language.words import retag
from segmentation import AnalysedText
from segmentation.choosing import SentenceCandidate, SentenceChooser
from segmentation.modality import modality_of
from segmentation.paragraphs import DividedText
from segmentation.roles import is_ceremony, only_announces, points_back
from segmentation.salience import count_sentences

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


def test_a_speechs_summing_up_of_the_background_gives_way_to_its_request():
    background = "このように、駅前の駐輪場に入れない自転車が歩道をふさいでいます。"
    request = "そこで、駅前の駐輪場をいつ増やすのか、市長にお尋ねします。"
    first = [*SPEECH[0][:3], background, request, SPEECH[0][4]]
    assert summary(divide([first, *SPEECH[1:]]), 0.22)[0] == request


def test_a_request_is_found_across_the_line_breaks_of_captions():
    def wrapped(sentence):
        return f"{sentence[:-8]}\n{sentence[-8:-3]}\n{sentence[-3:]}"

    divided = divide([[*map(wrapped, section)] for section in SPEECH], "\n")
    chosen = [sentence.replace("\n", "") for sentence in summary(divided, 0.25)]
    assert chosen == [SPEECH[0][3], SPEECH[1][3], SPEECH[2][3]]


@pytest.mark.parametrize("seed", range(10))
def test_any_jumble_is_described_and_its_summary_fits(seed):
    pieces = [
        *SPEECH[0], "それは", "。", "\n", " ", "「", "」", "次に、", "について", "的", "㍿", "12",
        "○山田議員　", "[00:01:02] ", "New York", "of the", ".", "https://a.example/b",
        "ありがとうございました。",
    ]  # fmt: skip
    draw = random.Random(seed)
    for n_pieces in range(30):
        text = AnalysedText("".join(draw.choices(pieces, k=n_pieces)))
        divided = DividedText(text, np.array([draw.random() < 0.3 for _ in range(text.n_points)]))
        assert all(one.key_sentence in one.sentences for one in divided.paragraphs)
        assert sum(map(len, summary(divided, 0.4))) <= 0.4 * len(text.text)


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
        ("歩道を広げる必要があると考えますが、所見を伺います。", "demand"),
        ("橋の点検の進み具合についてお伺いし、質問を終わります。", "question"),
        ("来年二月に避難訓練を実施いたします。", "pledge"),
        ("通学の負担は重くなってまいります。", "none"),
        ("早い着工を強く要望して、質問を終わります。", "demand"),
        ("日程を早く示すことが重要です。", "demand"),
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


def test_an_announcement_is_told_from_a_request_and_a_question():
    assert only_announces("次に、観光について述べます。", is_first=False)
    assert only_announces("観光について伺います。", is_first=True)
    assert not only_announces("宿泊税の使い道について伺います。", is_first=False)
    assert not only_announces("観光について、宿泊税を導入すべきです。", is_first=True)


def test_pointers_and_ceremony_are_told_from_their_look_alikes():
    assert points_back("しかしそれは誤りだ。") and points_back("These rules are old.")
    assert not points_back("これまで雨が多かった。") and not points_back("It is late.")
    assert is_ceremony("以上で私の質問を終わります。") and not is_ceremony("工事が終わります。")
    assert not is_ceremony("通学路に信号機の設置を要望して、質問を終わります。")
    assert not is_ceremony("政府はあす、対策会議を開きます。")


@pytest.mark.parametrize("share", [0.2, 0.35, 0.5, 0.8])
def test_spare_room_is_not_filled_with_ceremony_or_empty_questions(share):
    empty = [
        "議長のお許しをいただきましたので、通告に従い一般質問を行います。",
        "このことについて、ご所見をお伺いしたいと思います。",
        "市長の見解を伺いたいと思いますので、よろしくお願いいたします。",
    ]
    sections = [[empty[0], *SPEECH[0], empty[1]], SPEECH[1], [*SPEECH[2], empty[2]]]
    chosen = summary(divide(sections), share)
    assert SPEECH[0][3] in chosen
    assert {*empty, *(section[0] for section in SPEECH)}.isdisjoint(chosen)


def test_a_subject_keeps_its_sentence_and_its_name_where_a_cut_was_missed():
    demands = [
        "北口の駐輪場には屋根と照明を取り付けるべきです。",
        "南口の駐輪場も夜間の料金を下げるべきです。",
    ]
    floods = ["次に、河川の堤防について質問します。", "堤防は昨年の台風で二か所が崩れたままです。"]
    divided = divide([[*SPEECH[0], *demands, *floods]])
    assert floods[1] in summary(divided, 0.25)
    assert divided.paragraphs[0].heading == "駅前の駐輪場／河川の堤防"


def test_what_a_speaker_wants_answered_comes_before_a_demand_in_its_background():
    background = "駅前の駐輪場と商店街の歩道は、住民の合意を得て整備しなければなりません。"
    asked = "放置された自転車の撤去と保管をどのように進めていくのか、市長の所見を伺います"
    divided = divide([[*SPEECH[0][:3], background, asked], *SPEECH[1:]], "\n")
    assert divided.text.sentence_text(divided.paragraphs[0].key_sentence) == asked


def test_each_question_of_a_speech_comes_before_more_background():
    demands = [
        "北口の駐輪場には屋根と照明を取り付けるべきです。",
        "南口の駐輪場も夜間の料金を下げるべきです。",
    ]
    questions = [
        "そこで、まず、いつから調べるのか伺います。",
        "駐輪場の増設の費用と時期を伺います。",
    ]
    chosen = summary(divide([[*SPEECH[0][:3], *demands, *questions], SPEECH[1]]), 0.25)
    assert {*questions} <= {*chosen}


def test_a_paragraph_takes_a_weaker_sentence_rather_than_go_without():
    sections = [
        [
            "駅前の駐輪場は朝から満車だと思います。",
            "駅前の駐輪場は、北口の空き地を買い取り、屋根の付いた二階建てに建て替えてまいります。",
        ],
        [
            "学校の給食費は家計の重荷だと思います。",
            "学校の給食費は、隣の町にならって、来年度の予算から市が全額を補助してまいります。",
        ],
        [
            "河川の堤防は台風の備えの要だと思います。",
            "河川の堤防は、下流の住宅地を守るため、次の梅雨までに一メートルかさ上げしてまいります。",
        ],
    ]
    chosen = summary(divide(sections), 0.45)
    assert [len({*chosen} & {*section}) for section in sections] == [1, 1, 1]


def test_a_subject_that_begins_unannounced_after_another_is_closed_is_in_the_heading():
    closing = "駐輪場の料金も下げるよう求めて、次の質問に移ります。"
    river = [*SPEECH[2][1:], "堤防のかさ上げ工事には三年かかります。", "国の補助も使えます。"]
    heading = divide([[*SPEECH[0], closing, *river]]).paragraphs[0].heading
    assert heading == "駅前の駐輪場／堤防のかさ上げ工事"


def test_a_heading_says_when_its_paragraph_has_more_subjects_than_fit():
    more = ["次に、市立病院の夜間救急体制について質問します。", "夜は医師が一人だけになります。"]
    heading = divide([[*SPEECH[0], *SPEECH[1], *more, *SPEECH[2]]]).paragraphs[0].heading
    assert heading.startswith("駅前の駐輪場／学校給食の無償化／") and heading.endswith("ほか")


def test_a_heading_does_not_begin_inside_a_word_in_old_spelling():
    old = ["現在は妻にとつて結婚以来もつとも苦しい時である。", "妻にとつて結婚以来の苦難であつた。"]
    assert not divide([old]).paragraphs[0].heading.startswith("つて")


def test_a_press_conference_is_headed_by_its_subject_and_keeps_answers_with_their_questions():
    lines = [
        "司会：それでは、市長の定例の記者会見をこれから始めます。",
        "市長：おはようございます。まず、市立病院の建て替えについてです。病院は駅の東側へ移します。",
        "記者：建て替えの費用は、どのような財源でまかなうのでしょうか。",
        "市長：半分は国の補助金で、残りは市債でまかなう方針です。",
        "記者：来年の春の選挙には立候補されますか。",
        "市長：十二月の議会で態度を明らかにするつもりです。",
    ]
    divided = divide([lines], "\n")
    assert divided.paragraphs[0].heading == "市立病院の建て替え"
    assert lines[5] in summary(divided, 0.9)
    for share in (0.7, 0.8, 0.9):  # with less room, a question may not fit
        chosen = summary(divided, share)
        assert lines[0] not in chosen
        assert all(lines[place - 1] in chosen for place in (3, 5) if lines[place] in chosen)


# Model-written. Its thesis and its ending are plainly worded, and its asides are not.
ESSAY = [
    "地図は、何を省くかによって役に立つ道具になる。",
    "祖父の机には古い地図が何枚も重ねてあった。",
    "休みの日になると祖父はそれを畳の上に広げていた。",
    "わたしはそのそばで昼寝をするのが好きだった。",
    "鞄の革はおそらく鹿か山羊の皮をなめしたものだと思う。",
    "万年筆のインクは神田の文具店で求めた舶来の品に違いない。",
    "路線図という地図は距離と方角を省いて、駅の順序だけを残す。",
    "それがこの地図で乗り換えを迷わない理由にほかならない。",
    "駅前の蕎麦屋の主人は信州の山村の生まれだと思う。",
    "海図という地図は陸の道を省いて、水深と灯台だけを残す。",
    "港の倉庫の煉瓦は明治の末に焼かれたものに違いない。",
    "窓の外ではいつのまにか雨がやんでいた。",
    "わたしは冷めた茶を飲んで、しばらく庭を眺めた。",
    "隣の家からは夕飯の支度をする音が聞こえてきた。",
    "やがて日が暮れて、部屋の中が暗くなった。",
    "よい地図を作る人は、省く勇気を持った人である。",
]


def test_an_essay_keeps_its_thesis_and_its_ending_before_its_asides():
    chosen = summary(divide([ESSAY]), 0.2)
    assert (chosen[0], chosen[-1]) == (ESSAY[0], ESSAY[-1])


def test_a_sentence_that_points_back_brings_the_one_that_it_points_to():
    divided = divide([ESSAY])
    summaries = [summary(divided, share / 20) for share in range(1, 20)]
    with_pointer = [chosen for chosen in summaries if ESSAY[7] in chosen]
    assert with_pointer and all(ESSAY[6] in chosen for chosen in with_pointer)


def test_a_heading_is_a_phrase_rather_than_two_keywords():
    sentences = [
        "地震はいつ来るかわからない。",
        "地震の予報を望む声は多い。",
        "予報が外れても地震は来る。",
        "地震に耐える家を建てるほうが早い。",
    ]
    assert divide([sentences]).paragraphs[0].heading == "地震の予報"


@pytest.mark.parametrize(
    "text",
    [
        "ｿﾌﾄﾊﾞﾝｸは子ども向けのAKB48の番組を、山田　太郎氏と https://example.org/a で始めた。",
        "The New York Times said Wi-Fi 7 - a standard - ships in 2024. Nobody noticed.",
    ],
)
def test_keywords_are_found_from_the_tokens_that_tagging_again_would_give(text):
    analysed = AnalysedText(text)
    reused = tokens_of_tags([retag(sentence.words) for sentence in analysed.sentences])
    again = tokenize([*map(analysed.sentence_text, range(len(analysed.sentences)))])

    def phrases(tokens):
        found = find_phrases(tokens)
        spelt = map(tokens.text.__getitem__, map(slice, found.start, found.stop))
        return [*zip(spelt, found.key, found.usage, found.is_compound, strict=True)]

    assert phrases(reused) == phrases(again) != []


def test_terms_are_counted_by_sentence_as_a_plain_count_would():
    draw = np.random.default_rng(0)
    term, sentence = draw.integers(9, size=200), np.sort(draw.integers(40, size=200))
    pairs = [*zip(term, sentence, strict=True)]
    expected = [
        (
            pairs.index((one, at)) == place,
            len({s for t, s in pairs if t == one and s // 7 == at // 7}),
            len({s for t, s in pairs if t == one}),
        )
        for place, (one, at) in enumerate(pairs)
    ]
    assert [*zip(*count_sentences(term, sentence, sentence // 7), strict=True)] == expected


def plainly_chosen(candidates, room):
    """Work out every gain again at every step."""
    chosen = []
    while True:
        said = {term for number in chosen for term in candidates[number].weights}
        gains = {
            number: factor * sum([w * 0.2 if term in said else w for term, w in weights.items()])
            for number, (weights, factor, length, _) in enumerate(candidates)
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
    assert [*SentenceChooser(candidates, room=200).choose(range(30))] == plainly_chosen(
        candidates, 200
    )
