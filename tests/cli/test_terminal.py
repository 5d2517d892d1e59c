"""The command line prints no control characters that came with a file's name."""


async def test_a_files_name_is_quoted_without_its_control_characters(cli):
    ran = await cli("import", "back\x1b[2Jup")
    assert ran.complains_of("[2Jup")
    assert "\x1b" not in ran.err
