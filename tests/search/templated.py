"""Model-written templates of routine news, filled in at random. No two reports share a subject."""

import random
from itertools import product


def joined(*choices):
    return ["".join(parts) for parts in product(*choices)]


PLACES = joined(
    "青若白黒赤朝夕春秋北南東西大小高松竹梅桜", "葉川山田野原島浜沢森井岡崎谷橋本村波見里"
)
TRADES = ["製作所", "電機", "化学", "工業", "商事", "食品", "製薬", "建設", "銀行", "テック"]
FIRMS = joined(["", "新", "東"], PLACES, TRADES)
TOWNS = joined(["", *"上下中新奥元前本"], PLACES, "市町村")
SURNAMES = ["佐藤", "鈴木", "高橋", "田中", "伊藤", "渡辺", "山本", "中村", "小林", "加藤"]
PEOPLE = joined(
    SURNAMES, "正和義信秀幸康俊隆英克敏昭光孝博", "雄夫男彦之明一二子美江弘治司也樹行郎介平"
)
SYLLABLES = joined("kmnrt", "aeiou")

# Each kind's headline, text, and the subjects that it can have.
KINDS = {
    "results": (
        "{subject}、増益",
        "{subject}が10日に発表した2024年3月期の連結決算は、売上高が{large}億円、最終損益が{medium}億円の"
        "黒字だった。同社は2025年3月期の業績予想について、原材料価格や為替の動向を注視するとしている。"
        "年間配当は据え置く方針。",
        FIRMS,
    ),
    "weather": (
        "{subject}の天気",
        "{subject}の10日の天気は{sky}で、最高気温は{high}度、最低気温は{small}度の見込み。気象台は、"
        "空気の乾燥による火の取り扱いや、朝晩の寒暖差による体調の管理に注意を呼びかけている。",
        TOWNS,
    ),
    "scores": (
        "{subject}が初戦突破",
        "高校野球の地区大会は10日、県営球場で1回戦があり、{subject}が{place}商業を{high}対{small}で"
        "破った。序盤に打線がつながって主導権を握り、先発投手が要所を締めて完投した。",
        [town + "高校" for town in TOWNS],
    ),
    "obituaries": (
        "{subject}氏が死去",
        "{subject}氏（元{firm}社長）9日、{cause}のため死去、{age}歳。葬儀と告別式は近親者で行った。"
        "喪主は長男。後日、お別れの会を都内のホテルで開く予定で、供花や香典は辞退している。",
        PEOPLE,
    ),
    "appointments": (
        "{subject}、新社長に{person}氏",
        "{subject}は10日、{person}専務が社長に昇格する人事を発表した。定時株主総会後の取締役会で正式に"
        "決める。現社長は代表権のある会長に就き、経営体制の若返りで海外事業の拡大を急ぐ。",
        FIRMS,
    ),
    "english": (
        "{subject} posts a profit",
        "{subject} on Friday reported net income of {medium} million dollars on revenue of {large} "
        "million for the first quarter of 2024. The company kept its dividend and its forecast "
        "for the full year, citing steady demand, raw material prices and currency markets.",
        [name.title() for name in joined(SYLLABLES, SYLLABLES, SYLLABLES)],
    ),
}


def reports(kind, n, seed=0):
    rng = random.Random(seed)
    title, text, subjects = KINDS[kind]
    for subject in rng.sample(subjects, n):
        slots = {
            "subject": subject,
            "small": rng.randrange(10),
            "high": rng.randrange(10, 25),
            "age": rng.randrange(70, 100),
            "medium": rng.randrange(10, 500),
            "large": rng.randrange(500, 9000),
            "sky": rng.choice(["晴れ", "くもり", "雨"]),
            "cause": rng.choice(["肺炎", "老衰", "心不全"]),
            "place": rng.choice(PLACES),
            "firm": rng.choice(FIRMS),
            "person": rng.choice(PEOPLE),
        }
        yield {"title": title.format(**slots), "text": text.format(**slots), "date": "2024-05-10"}
