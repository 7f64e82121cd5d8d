import pytest

from vuma.figures.style import new_figure, save_figures


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("text", "fonts"), [("The fit, \N{MINUS SIGN}1", 1), ("Größe, вопрос", 2)])
def test_a_pdf_embeds_the_whole_fonts_letters_only_if_the_small_one_lacks_them(
    tmp_path, caplog, text, fonts
):
    with save_figures(tmp_path) as save:
        figure, axes = new_figure(2, 1)
        axes.set_title(text)
        save("a", figure)
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert pdf.count(b"/FontFile2") == fonts
    assert b"/Type3" not in pdf
    assert "not found" not in caplog.text
