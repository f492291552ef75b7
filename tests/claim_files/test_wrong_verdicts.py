import pytest

from tests.known_answers import cases


@pytest.mark.parametrize("row", cases("wrong-verdicts"), ids=lambda row: row["id"])
def test_an_input_that_is_easy_to_get_wrong_has_its_right_outcome(cli, write, row):
    if "file" in row:
        finished = cli("run", write(row["file"]), "--json")
    else:
        given = [word for text in row["given"] for word in ("--given", text)]
        finished = cli("prove", row["relation"], *given, "--json")
    if row["outcome"] == "refused":
        assert finished.error
    else:
        answer = finished.json["claims"][0] if "file" in row else finished.json
        assert not answer.get("error")
        assert row["never"] != answer["verdict"] == row["outcome"]
