import pytest

from language.counting import count_terms


def count_of(term, texts):
    counts, vocabulary, _ = count_terms(texts)
    columns = [column for column in range(len(vocabulary)) if term in vocabulary[column]]
    return counts[:, columns].sum(axis=1)


@pytest.mark.parametrize(
    "dress",
    [
        "{title}\n{text}\n■関連記事\n・売れ筋の通販はこちら",
        "{title}\n{text}売れ筋ランキング第{number}回をお届けします。",
        "【売れ筋】{title}\n{text}",
        "{title}\n{text}\n売れ筋：{title}",
    ],
)
def test_repeated_matter_is_not_counted(sample_rows, dress):
    texts = [dress.format(number=number, **row) for number, row in enumerate(sample_rows[::3])]
    assert not count_of("売れ筋", texts).any()


def test_a_footers_word_still_counts_in_an_articles_own_sentence(sample_rows):
    texts = [f"{row['text']}\n売れ筋はこちら" for row in sample_rows[::5]]
    texts[0] = "商店街の売れ筋が変わった。" + texts[0]
    assert count_of("売れ筋", texts).tolist() == [1] + [0] * 29


def test_copies_of_one_story_keep_their_words(sample_rows):
    copies = [
        f"{word}\n火山が噴火した。気象庁は登山者に避難を求めた。山頂には噴石が飛んだ。"
        for word in ["速報", "続報", "詳報", "号外", "特報", "解説"]
    ]
    assert count_of("登山者", copies + [row["text"] for row in sample_rows[::5]])[:6].all()


def test_links_to_an_article_do_not_cost_it_its_headline(sample_rows):
    linking = [f"{row['title']}\n{row['text']}\n幻の深海魚を捕獲" for row in sample_rows[::10]]
    linked = f"幻の深海魚を捕獲\n{sample_rows[1]['text']}"
    assert count_of("深海魚", [linked, *linking]).tolist() == [1] + [0] * 15


def test_a_brief_is_parted_from_a_footer_longer_than_itself(sample_rows):
    footer = "\n売れ筋の家電、家具、寝具、食器、文具、玩具、衣類、雑貨を通販で販売中。" * 6
    briefs = [f"{row['title']}\n{row['text'].split('。')[0]}。{footer}" for row in sample_rows[::5]]
    assert not count_of("売れ筋", briefs).any()


def test_most_of_a_list_of_links_run_into_the_lead_is_not_counted(sample_rows):
    links = "".join(row["title"] for row in sample_rows[:12]).replace("\u3000", "")
    glued = [links + row["text"] for row in sample_rows[30::10]]
    totals = [
        count_terms(texts).counts.sum()
        for texts in ([links], glued, [text.removeprefix(links) for text in glued])
    ]
    in_links, with_links, without = totals
    assert with_links - without < 0.2 * in_links * len(glued)


@pytest.mark.parametrize("n_copies", [5, 25])
def test_an_agency_story_under_many_headlines_keeps_its_words(sample_rows, n_copies):
    (story,) = (row for row in sample_rows if row["id"] == "weather-11")
    local_lines = [row["text"][:30] for row in sample_rows[:n_copies]]  # well under a third
    copies = [f"{story['title']}\n{story['text']}{line}。" for line in local_lines]
    assert count_of("風速", copies + [row["text"] for row in sample_rows[40:80]])[:n_copies].all()
