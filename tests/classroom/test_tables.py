import pytest

from verifier.errors import InputError
from verifier.tables import read_rows

SAVED = [
    (b'name,score\n"Doe, Jo",1.5\n', ["Doe, Jo", "1.5"]),
    (b"\xef\xbb\xbfname;score\r\nDoe, Jo;1,5\r\n", ["Doe, Jo", "1,5"]),
    (b"sep=;\r\nname;score\r\nJo;1\r\n", ["Jo", "1"]),
    (b"Marks, so far\n\nname\tscore\nJo\t1\n", ["Jo", "1"]),
    (b"1,5;2,5\r3,5;4,5\r", ["3,5", "4,5"]),
    (b"1 2\n3 4\n", ["3", "4"]),
    ("name,score\n王芳,2\n".encode(), ["王芳", "2"]),
]


@pytest.mark.parametrize(("content", "last_row"), SAVED)
def test_reads_and_writes_back_as_saved(content, last_row):
    table = read_rows(content)
    assert table.rows[-1] == last_row
    assert table.to_bytes(table.rows) == content


@pytest.mark.parametrize(("name", "encoding"), [("Zoë", "cp1252"), ("王芳", "gbk")])
def test_other_code_pages_survive(name, encoding):
    content = f"name;id\r\n{name};7\r\n".encode(encoding)
    table = read_rows(content)
    assert table.rows[1][1] == "7"
    assert table.to_bytes(table.rows) == content


def test_binary_data_is_refused_with_the_remedy():
    with pytest.raises(InputError, match="CSV UTF-8"):
        read_rows("a,b\n".encode("utf-16"))
