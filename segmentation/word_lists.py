"""The words behind the paper's cues. The paper names the classes and lists no members."""


def _by_word(**classes: str) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}


# Matched against a sentence's first words, as written or by lemma. The longest match wins.
CONJUNCTIONS = _by_word(
    # 添加: more of the same, or another item
    addition="""
        また 又 そして そうして それから それに そのうえ その上 そのほか その他 このほか この他
        ほかにも 他にも さらに 更に しかも おまけに かつ 且つ および 及び ならびに 並びに あわせて
        併せて 加えて それに加えて これに加えて のみならず そればかりか そればかりでなく
        それだけでなく それだけではなく 同時に と同時に それと同時に 同様に 同じく 次いで ついで
        続いて つづいて あるいは 或いは 或は または 又は もしくは 若しくは それとも ないし 乃至
    """,
    # 強調: the same, said more strongly
    emphasis="""
        むしろ 寧ろ まして ましてや いわんや 況や とりわけ 特に とくに 殊に ことに なかでも 中でも
        わけても なかんずく 就中 とにかく ともかく ともあれ とにもかくにも いずれにせよ
        いずれにしても どのみち 何より なにより 何よりも なによりも 何しろ なにしろ それどころか
        なおさら 尚更 まさに 実に 現に もちろん 勿論 むろん 無論 確かに たしかに 少なくとも
    """,
    # 説明: a restatement, a reason, an example or a proviso
    explanation="""
        つまり すなわち 即ち 則ち 要するに ようするに 要は いわば 言わば 言い換えれば 言いかえれば
        いいかえれば 言い換えると 換言すれば 換言すると たとえば 例えば 具体的には なぜなら
        何故なら なぜならば 何故ならば なぜかというと 何となれば なんとなれば というのは
        というのも だって けだし 蓋し ただし 但し ただ もっとも 尤も なお 尚 ちなみに 因みに
        結局 畢竟 つまるところ 実は じつは
    """,
    # 順接: what follows from it
    consequence="""
        だから ですから だからこそ それだから であるから したがって 従って ゆえに 故に それゆえ
        それ故 それゆえに それ故に よって 因って そこで それで で そのため その為 このため この為
        そのために このために その結果 この結果 すると そうすると とすると とすれば だとすると
        だとすれば そうすれば してみると してみれば そしたら そうしたら それなら ならば それならば
        だったら こうして かくして かくて なので おかげで されば しからば 然らば
    """,
    # 逆接: what goes against it
    contrast="""
        しかし 然し 併し しかしながら 然しながら だが が ですが けれど けれども けど だけど
        だけれど だけれども ですけれど でも それでも ところが なのに それなのに だのに しかるに
        然るに されど にもかかわらず にも関わらず にも拘らず それにもかかわらず とはいえ とは言え
        とはいうものの とはいっても そうはいっても といっても と言っても かといって だからといって
        さりとて 逆に 反対に 反面 その反面 一方 一方で その一方 その一方で 他方 これに対して
        これに対し それに対して それに対し これに反して それに反して かえって 却って
    """,
    # 転換: a new subject
    change="""
        さて 扨 扨て ところで ときに 時に では それでは じゃあ それじゃ それじゃあ 次に つぎに
        次は 最後に さいごに そもそも 抑も いったい 一体 それはさておき それはそうと
        それはそれとして それはともかく それにしても そういえば そう言えば 閑話休題 話は変わるが
        話は変わって 話を戻すと 話を戻そう 翻って ひるがえって 転じて
    """,
)
# These are conjunctions only before a comma: ただの人, 一体の仏像, 実に見事.
NEED_COMMA = {"ただ", "時に", "ときに", "一体", "いったい", "実に", "で", "が", "次は", "その他"}

DEMONSTRATIVES = _by_word(
    a="あれ あれら あの あそこ あすこ あちら あっち あんな ああ あいつ かの",
    ko="これ これら この ここ こちら こっち こんな こう こいつ かかる かく 斯かる 斯く",
    so="それ それら その そこ そちら そっち そんな そう そいつ",
)

# How a 判断文 ends, by lemma, once politeness, tense and the copula are taken off.
_JUDGEMENTS = """
    らしい よう みたい べし まい たい ほしい 筈 そう か+も+知れる+ない に+違い+ない に+相違+ない
    に+すぎる+ない ば+なる+ない は+なる+ない ば+いく+ない は+いく+ない を+える+ない 思う 思う+れる
    考える 考える+られる と+みる+られる と+言う+れる 感ずる 信ずる 気+が+する と+言う と+見える
    必要+が+ある
"""
JUDGEMENTS = {tuple(ending.split("+")) for ending in _JUDGEMENTS.split()}

# Kanji in so many words that sharing one relates nothing: the numerals, and the 150 that are in
# most of the distinct nouns of the training essays.
COMMON_KANJI = frozenset(
    "二四五六七八九十百千万大人子一山物小手上田中下国郎地木本出気行生道金水天名文目三心日合"
    "野神風川立書家口高白前新平内事長屋見学不言無原法石入間外面町作島者色女明後門所太御同力"
    "体成身分定論吉正流義場発兵会安実自馬足土真花東村重古用主悪和先世年戦火意衛次西光有方信"
    "死知通当代取松頭部情草業北美海教切動付岩利元助空食公理相黒沢民来"
)
