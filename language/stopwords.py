"""Words that never name a topic. English has no tagger here, so its lists are the longer ones."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Nouns and suffixes that do the work of grammar. They end a compound.
JAPANESE_FUNCTION_WORDS = _words("""
    こと 事 もの モノ ため 為 ところ とこ わけ 訳 はず 筈 つもり まま ほう とき 際 うち あと ほか
    他 よう ふう とおり どおり 通り ごと ころ 頃 ごろ たび くらい ぐらい ほど 程 あたり 辺り せい
    おかげ なか もと かたち ゆえ 故 旨 由 上記 下記 前述 後述 同様 以下 以上 以外 以降 以前 以後
    さん さま 様 ちゃん くん 君 氏 殿 ら 等 たち 達 ども 共 がた さ み め 目 向け 付 付け 付き 済み
    ぶり 振り 同士 どうし 自身 自体 側 内 後 前 中 間 時 毎 宛 余り あまり 過ぎ 近く 程度 ずつ
    だらけ 同 各 約 第 計 本件 みんな みなさん 皆 皆さん 皆様 やつ 奴 つ
""")

JAPANESE_FUNCTION_PREFIXES = _words("ご 同 各 約 第 計 当 本 両 翌 某 諸 全 今 昨 毎 他")

# Nouns that say nothing alone, but belong in compounds such as 日米関係 and 人手不足.
JAPANESE_VAGUE_WORDS = _words("""
    人 方 者 物 所 点 面 形 型 式 性 化 用 手 気 名 数 量 率 的 感 系 類 種 例 度 分 部 級 別 先 次
    上 下 左 右 横 外 元 末 初 半 大 小 新 旧 多 身 力 声 姿 話 後ろ 笑 他方 一方 一部 一つ 一種
    多く 全体 自分 本人 人々 方々 相手 場所 場合 状態 状況 様子 内容 部分 理由 意味 必要 可能 可能性
    関係 関連 問題 対象 目的 方法 結果 最初 最後 最終 中心 一般 通常 普通 実際 本当 基本 存在 以来
    当初 同日 同年 同社 同氏 同市 同国 同誌 同紙 本作 本項 時間 情報 今回 前回 次回 今後 今度 現在
    当時 時点 時期 予定 感じ 思い 考え 違い 一緒 自ら 概要 詳細 参照 記事 紹介 使用 利用 発表
    明らか 主 共通 程度 全て すべて 年間 平成 昭和 令和 午前 午後 日本時間 現地時間 月曜 火曜 水曜
    木曜 金曜 土曜 日曜 月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日
""")

# Two hiragana are usually a fragment of a reading or of slang, but these are real nouns.
SHORT_HIRAGANA_NOUNS = _words("がん うつ ごみ そば すし けが ねこ いぬ")

ENGLISH_FUNCTION_WORDS = _words("""
    a an the this that these those some any each every either neither no none all both few many
    much more most less least other others another such own same several various i me my mine
    myself we our ours ourselves you your yours yourself he him his himself she her hers herself it
    its itself they them their theirs themselves who whom whose which what whatever whoever someone
    somebody something anyone anybody anything everyone everybody everything nobody nothing about
    above across after against along amid among around as at before behind below beneath beside
    besides between beyond by despite down during except for from in inside into like near of off
    on onto out outside over past per since than through throughout till to toward towards under
    unlike until up upon us versus via vs with within without according including regarding and but
    or nor so yet because although though while whereas whether if unless when whenever where
    wherever why how however therefore thus hence moreover furthermore meanwhile otherwise
    nevertheless instead then there here also too very quite rather just only even still already
    again ever never always often sometimes usually almost perhaps maybe not now once soon later
    ago today yesterday tomorrow tonight together away else etc yes well afterward afterwards
    actually really simply mainly mostly especially particularly generally originally currently
    recently finally eventually nearly likely probably approximately respectively previously am is
    are was were be been being have has had having do does did done doing will would shall should
    can cannot could may might must ll ve re don doesn didn isn aren wasn weren hasn haven hadn won
    wouldn couldn shouldn vol pp mr mrs ms dr st nd rd th say says said saying tell tells told ask
    asks asked get gets got getting go goes went gone going come comes came coming make makes made
    making take takes took taken taking give gives gave given giving see sees saw seen know knows
    knew known think thinks thought want wants wanted become becomes became becoming use uses used
    using call calls called calling put let seem seems seemed keep keeps kept find finds found
    begin begins began begun include includes included refer refers referred consider considered
    add added mean means meant follow followed following hold held bring brought show shows showed
    shown continue continued remain remains remained receive received based believe believed try
    tried trying look looks looked looking one ones two three four five six seven eight nine ten
    eleven twelve twenty thirty forty fifty hundred hundreds thousand thousands million millions
    billion billions percent monday tuesday wednesday thursday friday saturday sunday january
    february march april june july august september october november december
""")

# Words that say nothing alone, but belong in compounds such as New York and First Lady.
ENGLISH_VAGUE_WORDS = _words("""
    new old first second third last next former latter early late good better best bad great big
    small large little long short high low different able number part time year month week day hour
    minute thing way people person lot kind case example fact back end set need left right name
    named place far half due
""")

# These are names, although the same letters in lower case are function words.
ACRONYMS = _words("US WHO IT")

# The lists below serve only where opinions are counted. Japanese predicates are UniDic's lemmas.

# Verbs that say something only beside a thing, as in 気になる and お湯が出ない.
JAPANESE_LIGHT_VERBS = _words("""
    成る 遣る 立つ 為さる 得る 関わる 拘わる
    見る 置く 因る 付く 就く 知れる 感ずる 感じる 掛かる 掛ける 取る 取れる 持つ
    出る 出す 入る 入れる 行う 考える 関する 対する 於く 連れる 申す 存ずる 済む 居らっしゃる
""")

# The endings of things that are measured. Said of them, 高い means high and not expensive.
JAPANESE_MEASURES = _words("""
    質 度 性 力 感 率 価値 評価 効果 性能 水準 意識 レベル クオリティ クオリティー グレード
    コスパ パフォーマンス 天井 枕
""")

# Adjectives that pass no judgement, or that belong to a greeting.
JAPANESE_EMPTY_PREDICATES = _words("""
    色々 様々 可能 同じ 主 確か 特別 こんな そんな あんな どんな 如何 久しい 願う 総合的
    沢山 余り 一杯 宜しい 基本的 全体的 個人的 比較的
""")

# Words of degree, as they are written. They may stand between a thing and what is said of it.
JAPANESE_DEGREE_WORDS = _words("""
    すごく 凄く ものすごく 物凄く すっごく 大変 たいへん 結構 けっこう 若干 多少 少々 割 わり 案外
    あまり 余り あんまり やっぱり 全然 一番 大層 相当 随分 とっても めちゃくちゃ 超 本当 ほんと 非常
""")

# Words that may stand between a negation or "was" and the word that matters: not very clean.
ENGLISH_FILLERS = _words("""
    a an the any at all as be been being bit little even ever extremely fairly incredibly really
    absolutely always also just much overly particularly pretty quite rather so super that too very
    somewhat slightly way feel seem look
""")

# Adjectives that are too common to be terms in news, but are the very point of a review.
ENGLISH_JUDGEMENTS = _words("""
    good better best bad great big small large long short high low old late far
""")

# Function words that do say something when they are denied: did not like, could not find.
ENGLISH_NEGATABLE_WORDS = _words("like use find come go get see know want receive show")
