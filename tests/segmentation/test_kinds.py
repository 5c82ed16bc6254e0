import itertools
import json
import re
import textwrap

import numpy as np
import pytest

import nanameyomi
from segmentation import AnalysedText, default_model, read_model, write_model
from segmentation.cues import joint, signposts
from segmentation.explanation import CueWords, explain
from segmentation.kind_training import train_column, with_kinds, without_kinds
from segmentation.kinds import BULLETIN, KINDS, OTHER_LANGUAGE_BULLETIN, SPEECH
from segmentation.subjects import cosines
from segmentation.training import train
from tests.segmentation.making import example

# All these texts are model-written.
STORIES = [
    "大型の台風12号は5日朝、九州の南部に上陸しました。気象庁は、台風による大雨と暴風に警戒するよう呼びかけています。"
    "九州では大雨で川の水位が上がり、各地に避難指示が出ています。台風は今夜、四国に近づく見込みです。",
    "日本銀行は金融政策決定会合で、政策金利を据え置くことを決めました。日銀の総裁は会見で、物価と賃金の動きを見極めると述べました。"
    "金融市場では、年内に金利が引き上げられるとの見方が広がっています。",
    "プロ野球の日本シリーズ第7戦は、延長戦の末に福岡の球団が勝って優勝しました。試合は延長10回、4番打者の本塁打で決まりました。"
    "先発の投手は8回まで相手の打線を無失点に抑えました。最優秀選手には、本塁打を3本打った4番打者が選ばれました。",
    "種子島の宇宙センターから、新型のロケットが打ち上げられました。ロケットは地球を観測する衛星を予定の軌道に投入しました。"
    "宇宙機構によりますと、衛星は来月から観測を始める予定です。",
    "インフルエンザの患者が全国で増えていると、厚生労働省が発表しました。医療機関から報告された患者は、前の週の2倍になりました。"
    "厚生労働省は、ワクチンの接種や手洗いで感染を防ぐよう求めています。",
]
ENGLISH_STORIES = [
    "A powerful storm brought heavy rain and strong winds to the northern coast on Monday. "
    "Forecasters warned that the rain could flood rivers along the coast before the storm weakens. "
    "Hundreds of homes lost power when the winds brought down lines near the flooded rivers. ",
    "The central bank left interest rates unchanged at its monthly meeting despite rising prices. "
    "Economists had expected the bank to raise rates, since inflation is well above its target. "
    "Investors now think that interest rates will rise in the spring if inflation stays high. ",
    "Rovers won the football cup for the first time with a goal in the last minute of the final. "
    "Their young striker scored the goal after the goalkeeper had saved a penalty in the match. "
    "The coach said that his players had earned the cup with the best football of their season. ",
    "Doctors are testing a new vaccine against malaria on patients in three large hospitals. "
    "Early trials showed that the vaccine protected most patients from the disease for a year. "
    "Health officials hope that hospitals can offer the vaccine wherever the disease is common. ",
]
QUESTIONS = [
    "初めに、防災対策について伺います。大きな地震では、避難所の水と食料が足りなくなるおそれがあります。"
    "また、避難所の多くは古い体育館です。避難所の備蓄を増やすべきと考えますが、見解を伺います。",
    "次に、保育所について伺います。市内では、保育所に入れない子どもがまだ百人を超えています。"
    "しかし、保育士の給与は低いままです。保育士を確保する支援が必要と考えますが、所見を伺います。",
    "最後に、商店街の振興について質問いたします。駅前の商店街では、空き店舗が年々増えております。"
    "そこで、空き店舗に出店する若者を助成すべきと考えますが、市長の見解を求めます。",
]
MARKED = {BULLETIN: STORIES, OTHER_LANGUAGE_BULLETIN: ENGLISH_STORIES, SPEECH: QUESTIONS}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_told_and_cut_between_its_subjects(kind):
    text = "".join(MARKED[kind])
    assert default_model().kinds.of(AnalysedText(text)) == kind
    assert [paragraph.text for paragraph in nanameyomi.segment(text)] == MARKED[kind]


def test_essays_keep_the_scores_of_the_model_of_prose(examples):
    model, prose = default_model(), without_kinds(default_model())
    for labelled in examples:
        assert model.scores(labelled.text) == pytest.approx(prose.scores(labelled.text))


def test_a_long_text_in_stretches_gets_the_joint_cue_of_the_whole():
    text = AnalysedText("".join(STORIES * 30))
    scores = np.random.default_rng(0).normal(size=text.n_points)
    weights = -1.0 * (np.array(joint.MEASURES) == "length/log_squared")
    by_length = -(np.log(np.arange(1, joint.MAX_SENTENCES + 1)) ** 2)
    whole = joint.values(np.tile(by_length, (len(text.sentences), 1)), scores)
    assert len(text.paragraph_measures) > 1
    assert text.joint_values(weights, scores) == pytest.approx(whole, abs=0.01)


def test_a_newsreaders_link_goes_with_the_story_that_it_announces():
    stories = [STORIES[0], "次は経済のニュースです。" + STORIES[1], *STORIES[2:]]
    assert [paragraph.text for paragraph in nanameyomi.segment("".join(stories))] == stories


@pytest.mark.parametrize("width", [15, 22, 1000])
def test_captions_without_punctuation_are_cut_between_stories(width):
    stories = [re.sub("[。、]", "", story) for story in STORIES]
    paragraphs = nanameyomi.segment("\n".join(textwrap.wrap("".join(stories), width)))
    assert [paragraph.text.replace("\n", "") for paragraph in paragraphs] == stories


def transcript():
    """Each story as two turns with their times."""
    stories = [story.split("。", 1) for story in STORIES]
    return [
        f"[00:0{number}:00] 司会：{lead}。\n[00:0{number}:20] 記者{'甲乙'[number % 2]}：{rest}\n"
        for number, (lead, rest) in enumerate(stories)
    ]


def test_speakers_and_times_stay_with_their_paragraphs():
    scored = nanameyomi.score_text("".join(turns := transcript()))
    expected = [(["司会", f"記者{'甲乙'[number % 2]}"], f"00:0{number}:00") for number in range(5)]
    paragraphs = scored.paragraphs()
    assert [paragraph.text for paragraph in paragraphs] == turns
    assert [(paragraph.speakers, paragraph.time) for paragraph in paragraphs] == expected
    records = scored.to_record(paragraphs=True)["paragraphs"]
    assert [(record["speakers"], record["time"]) for record in records] == expected
    described = [[one.heading, one.key_sentence, *one.keywords] for one in paragraphs]
    assert not re.search("司会|記者|00:", str(described))


def test_an_answer_stays_with_its_question():
    answer = "○市長（佐藤花子君）　ご指摘の点は重要と考えております。来年度に検討してまいります。\n"
    exchanges = [f"○山田議員　{question}\n{answer}" for question in QUESTIONS]
    assert [paragraph.text for paragraph in nanameyomi.segment("".join(exchanges))] == exchanges


@pytest.mark.parametrize("kind", KINDS)
def test_contributions_add_up_in_each_kind(kind):
    model = read_model("m", write_model(default_model()))
    for separator in ("", "\nQ: ", "\nA: "):
        text = AnalysedText("Q: " + separator.join(MARKED[kind]))
        sums = [sum(part.amount for part in explain(model, text, n)) for n in range(text.n_points)]
        assert sums == pytest.approx(model.scores(text), abs=1e-3)


def test_signposts_name_their_words():
    text = AnalysedText("".join(QUESTIONS))
    fired = {
        name for name, row in zip(signposts.NAMES, text.signpost_values, strict=True) if row[3]
    }
    assert fired == {
        "next/signpost/moves_on",
        "next/signpost/announces",
        "next/new_subject",
        "previous/signpost/asks",
        "previous/signpost/asks_opinion",
    }
    assert CueWords(text, 3).of("next/signpost/moves_on") == ["次に"]


def test_the_kanji_behind_a_cue_are_spoken_ones_and_not_a_speakers():
    text = AnalysedText("○山田議員　雨が降ります。\n○山田議員　雨はやみます。")
    assert CueWords(text, 0).of("overlap/kanji/1-1") == ["雨"]


def test_the_joint_cue_agrees_with_listing_every_segmentation():
    rng, n_sentences = np.random.default_rng(0), 7
    paragraphs, points = rng.normal(size=(n_sentences, n_sentences)), rng.normal(size=6)
    totals = np.zeros((2, len(points)))
    for cuts in itertools.product((0, 1), repeat=len(points)):
        edges = [0, *(np.flatnonzero(cuts) + 1), n_sentences]
        score = sum(
            paragraphs[start, stop - start - 1] for start, stop in itertools.pairwise(edges)
        )
        totals[cuts, np.arange(len(points))] += np.exp(score + points @ cuts)
    assert points + joint.values(paragraphs, points) == pytest.approx(np.log(totals[1] / totals[0]))


def test_paragraph_measures_agree_with_their_definitions():
    text = AnalysedText("".join(STORIES))
    subjects = text.subjects(range(len(text.sentences)))
    likeness, lengths = cosines(products := subjects.word_products), products.diagonal() ** 0.25
    lengths, measured = lengths / lengths.mean(), joint.measure_paragraphs(subjects)
    for start, stop in itertools.combinations(range(len(text.sentences) + 1), 2):
        run = range(start, stop)
        pairs = sum(
            2 * lengths[i] * lengths[j] * likeness[i, j] for i, j in itertools.combinations(run, 2)
        )
        expected = {
            "agreement/words": (pairs + sum(lengths[run] ** 2)) ** 0.5,
            "density/words": pairs / (len(run) + 1),
            "best_links/words": sum(likeness[start:j, j].max() ** 0.5 for j in run[1:]),
            "like_first/words": likeness[start, start + 1 : stop].sum() / len(run) ** 0.5,
        }
        found = dict(zip(joint.MEASURES, measured[start, len(run) - 1], strict=True))
        assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-3)


def test_a_column_is_learnt_from_nothing(examples):
    made = [example("|".join(order)) for order in itertools.permutations(STORIES[:4], 3)]
    prose = without_kinds(default_model())
    column = train_column(BULLETIN, prose, made, [labelled.text for labelled in examples])
    model = with_kinds(prose, dict.fromkeys(KINDS, column))
    unseen = example("|".join([STORIES[4], STORIES[2], STORIES[0]]))
    assert (model.cuts(model.scores(unseen.text)) == unseen.truth).all()
    assert model.kinds.of(examples[0].text) is None


def test_adapting_moves_the_column_of_the_texts_kind_and_no_other_kind():
    marked = [
        example("".join(order[:2]) + "|" + order[2]) for order in itertools.permutations(QUESTIONS)
    ]
    default, adapted = default_model(), train("adapted", marked)
    wrong_cut = marked[0].text, 3
    assert (
        adapted.scores(wrong_cut[0])[wrong_cut[1]] < default.scores(wrong_cut[0])[wrong_cut[1]] - 1
    )
    bulletin = AnalysedText("".join(STORIES))
    assert adapted.scores(bulletin) == pytest.approx(default.scores(bulletin))


def test_only_a_model_with_kinds_needs_the_newer_file_format():
    models = default_model(), without_kinds(default_model())
    assert [json.loads(write_model(model))["version"] for model in models] == [2, 1]
