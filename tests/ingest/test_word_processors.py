"""Word and RTF documents. All the texts here are model-written."""

import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from nanameyomi.errors import UserError
from tests.making import as_zip, saved

W = nsdecls("w")


def with_notes():
    document = docx.Document()
    document.add_heading("新しい灯台", 1)
    paragraph = document.add_paragraph("灯台が完成した。")
    for xml in (
        '<w:r {}><w:endnoteReference w:id="2"/></w:r>',
        '<w:r {}><w:footnoteReference w:id="2"/></w:r>',
        '<w:del {}><w:r><w:footnoteReference w:id="3"/></w:r></w:del>',
    ):
        paragraph._p.append(parse_xml(xml.format(W)))
    for kind, texts in {
        "footnote": ["見学は無料。", "消した注。"],
        "endnote": ["市の発表。"],
    }.items():
        notes = "".join(
            f'<w:{kind} w:id="{number}"><w:p><w:r><w:{kind}Ref/><w:t> {text}</w:t></w:r></w:p>'
            f"</w:{kind}>"
            for number, text in enumerate(texts, 2)
        )
        part = Part(
            PackURI(f"/word/{kind}s.xml"),
            getattr(CONTENT_TYPE, f"WML_{kind.upper()}S"),
            f"<w:{kind}s {W}>{notes}</w:{kind}s>".encode(),
        )
        document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, f"{kind.upper()}S"))
    return saved(document.save)


def as_strict(content):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        members = {name: package.read(name) for name in package.namelist()}
    for kind in (b"wordprocessingml", b"officeDocument"):
        usual = b"http://schemas.openxmlformats.org/%s/2006/" % kind
        strict = b"http://purl.oclc.org/ooxml/%s/" % kind
        members = {name: member.replace(usual, strict) for name, member in members.items()}
    return as_zip(members)


@pytest.mark.parametrize("save", [bytes, as_strict])
def test_notes_follow_the_body_in_the_order_of_their_marks(read, save):
    (article,) = read("a.docx", save(with_notes()))
    assert article.title == "新しい灯台"
    assert article.text == "灯台が完成した。\n市の発表。\n見学は無料。"


def test_hidden_text_stays_out_however_it_was_hidden(read):
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    (memo := document.styles.add_style("Memo", WD_STYLE_TYPE.PARAGRAPH)).font.hidden = True
    document.styles.add_style("Small memo", WD_STYLE_TYPE.PARAGRAPH).base_style = memo
    paragraph = document.add_paragraph("灯台が")
    paragraph.add_run("（要確認）").font.hidden = True
    paragraph.add_run("（情報源は市長）", "Secret")
    paragraph.add_run("完成した。")
    document.add_paragraph("デスクへ。", "Small memo").add_run("見学できる。").font.hidden = False
    assert read("a.docx", saved(document.save))[0].text == "灯台が完成した。\n見学できる。"


def escaped(text):
    return "".join(f"\\'{byte:02x}" for byte in text.encode("cp932"))


FONTS = r"{\fonttbl{\f0\fcharset0 Century;}{\f1\fcharset128 " + escaped("ＭＳ 明朝") + ";}}"
RUBY = r"{\field{\*\fldinst{EQ \\* jc2 \\o\\ad(\\s\\up 9(}{<とうだい>}{),<灯台>)}}{\fldrslt}}"
LINK = r'{\field{\*\fldinst{HYPERLINK "http://a.invalid/"}}{\fldrslt{\ul <こちら>}}}'
RICH_TEXTS = {
    r"<髙台の灯台。>\par <完成した。>\par": "髙台の灯台。\n完成した。",
    r"{\f0 caf\'e9 }<の表>": "café の表",
    "\\'83A\\'83\\\\\\'83\r\n\\'93": "アソン",
    "港の灯台".encode("cp932").decode("latin-1"): "港の灯台",
    r"\uc1\u-10174?\u-8289?\u12427\'82": "𠮟る",
    RUBY + "<が完成>": "灯台が完成",
    LINK + "<と>" + LINK: "こちらとこちら",
    r"<灯台>{\v <秘密>{\b <の話>}}<が>\v <内緒>\v0 <完成>{\deleted <せず>}": "灯台が完成",
    r"{\v <秘密>\plain\f1 <灯台>}": "灯台",
    r"<完成>{\super\chftn{\footnote\pard\chftn  <市の発表。>}}<した。>": "完成した。\n市の発表。",
    r"<完成>{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt <囲み>\par}}}<した。>": "完成した。\n囲み",
    r"{\header <社外秘>\par}{\info{\author A}}<高さ>\cell 30\cell\row <完成>": "高さ\t30\n完成",
}


@pytest.mark.parametrize("body", RICH_TEXTS)
def test_rich_text_gives_what_its_page_shows(read, body):
    pieces = body.replace(">", "<").split("<")
    pieces[1::2] = map(escaped, pieces[1::2])
    content = r"{\rtf1\ansi\ansicpg932" + FONTS + r"\f1 " + "".join(pieces) + "}"
    assert read("a.rtf", content.encode("latin-1"))[0].text == RICH_TEXTS[body]


def test_another_kind_of_file_named_rtf_is_refused(read):
    with pytest.raises(UserError, match="not the kind of file"):
        read("a.rtf", with_notes())


def test_a_deleted_paragraph_mark_joins_and_an_empty_field_has_no_text(read):
    document, deleted = docx.Document(), "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
    blocks = [
        f"<w:p {W}>{deleted}<w:r><w:t>市長は</w:t></w:r></w:p>",
        f"<w:p {W}>{deleted}<w:r><w:t>九日、</w:t></w:r><w:del><w:r/></w:del></w:p>",
        f"<w:p {W}><w:r><w:t>辞任した。</w:t></w:r></w:p>",
        f"<w:sdt {W}><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>"
        "<w:p><w:r><w:t>ここに入力します。</w:t></w:r></w:p></w:sdtContent></w:sdt>",
    ]
    document.element.body[:0] = [*map(parse_xml, blocks)]
    assert read("a.docx", saved(document.save))[0].text == "市長は九日、辞任した。"
