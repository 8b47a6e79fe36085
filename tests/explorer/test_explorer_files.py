"""How the explorer's files are served."""

from support.servers import free_port, serving, using


def test_the_page_may_load_only_our_own_files(http, server):
    page = http.get(server.url)

    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert http.get(server.url, headers={"if-none-match": page.headers["etag"]}).status_code == 304
    assert http.get(server.url, headers={"host": "other.example"}).status_code == 403


def test_nothing_else_in_or_above_its_folder_is_served(http, server):
    assert http.get(f"{server.url}/explorer/main.js").status_code == 200
    for name in ("__init__.py", "libraries.txt", "lib/other.js", "%2e%2e/server/app.py", "views"):
        assert http.get(f"{server.url}/explorer/{name}").status_code == 404, name


def test_a_failed_download_is_named_and_the_api_serves(
    http, server, database, tmp_path, connect, operator_key
):
    offline = {"cache": tmp_path, "maven_url": f"http://127.0.0.1:{free_port()}"}
    with serving(server.home, **using(database), **offline) as running:
        library = http.get(f"{running.url}/explorer/lib/dagre.js")

        assert library.status_code == 503
        assert "WORKSEAL_MAVEN_URL" in library.text
        assert connect(running.url, key=operator_key).viewer().name == "operator"
