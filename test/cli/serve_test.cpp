#include <csignal>
#include <filesystem>

#include "support/catch.h"
#include "support/loopback.h"
#include "support/program.h"
#include "support/real_viewer.h"

namespace profilt::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Words = std::vector<std::string>;

/// Serves the demo recording, unresolved, with its first functions placed in `files`.
struct Served {
  explicit Served(const Words& files)
      : server({"env", "TMPDIR=" + dir.path(), profilt_binary(), "serve", "-n", write_profile(files),
                "--source-dir", dir / "src"}) {
    const std::string link = server.await_line("?symbolServer=");
    symbol_server = url_decoded(link.substr(link.rfind('=') + 1));
  }

  [[nodiscard]] std::string write_profile(const Words& files) const {
    json profile = json::parse(read_unzipped(testdata("demo-samply-v49.json.gz")));
    for (json& lib : profile["libs"])
      lib.update({{"path", "/missing"}, {"debugPath", "/missing"}, {"codeId", nullptr}});
    profile["threads"] = json::array({profile["threads"].back()});
    json& thread = profile["threads"][0];
    for (std::size_t function = 0; function < files.size(); ++function) {
      thread["funcTable"]["fileName"][function] = thread["stringArray"].size();
      thread["stringArray"].push_back(files[function]);
    }
    for (json& line : thread["frameTable"]["line"]) line = 1;
    fs::create_directory(dir / "src");
    return dir.write("p.json", profile.dump());
  }

  [[nodiscard]] json post(const std::string& endpoint, const std::string& body) const {
    const Reply reply = request("POST", symbol_server + endpoint, {{"Content-Type", "text/plain"}}, body);
    CHECK(reply.headers.at("Access-Control-Allow-Origin") == "*");
    return json::parse(reply.body);
  }

  [[nodiscard]] json source(const std::string& file) const {
    return post("/source/v1", json{{"file", file}}.dump());
  }

  TempDir dir;
  Running server;
  std::string symbol_server;
};

}  // namespace

TEST_CASE("serve offers one rewritten file, to local names only") {
  const TempDir dir;
  const std::string profile = dir.write("p.json", profile_with(R"("l_A_b")"));
  fs::create_directory(dir / "tmp");
  Running server({"env", "TMPDIR=" + dir / "tmp", profilt_binary(), "serve", profile, "-n"});
  const std::string url = served_url(server);
  REQUIRE(url.starts_with("http://127.0.0.1:"));
  const std::string origin = url.substr(0, url.find('/', 8));

  const Reply reply = request("GET", url);
  CHECK(reply.body == profile_with(R"("A.b")"));
  CHECK(reply.headers.at("Access-Control-Allow-Origin") == "*");
  CHECK(request("GET", url, {{"Range", "bytes=5-99999"}}).body == reply.body);
  CHECK(request("OPTIONS", url).status == 204);
  CHECK(request("GET", url, {{"Host", "localhost.example"}}).status == 403);
  for (const std::string& other : {origin + "/", origin + "/profile.json", url + "/../p.json"}) {
    CHECK(request("GET", other).status == 404);
    CHECK_FALSE(request("GET", other).headers.contains("Access-Control-Allow-Origin"));
  }
  CHECK_THAT(run_profilt({"serve", profile, "-n", "-P", origin.substr(origin.rfind(':') + 1)}).err,
             Has("cannot listen on port"));

  server.signal(SIGINT);
  CHECK(server.wait().status == 0);
  CHECK(dir.files() == Words{"p.json"});
  CHECK(read_bytes(profile) == profile_with(R"("l_A_b")"));
}

TEST_CASE("a page from another origin can fetch the served profile", "[browser]") {
  SKIP_UNLESS(installed("chromium"), "needs chromium");
  const TempDir dir;
  const std::string profile = profile_with(R"("l_A_b")");
  const Running server({"env", "TMPDIR=" + dir.path(), profilt_binary(), "serve", "-n",
                        dir.write("p.json.gz", gzipped(profile.substr(0, 9)) + gzipped(profile.substr(9)))});
  const MockServer site([url = served_url(server)](const std::string&) {
    return "<body><script>fetch('" + url +
           "').then(r => r.json()).then(p => document.body.textContent = 'got ' + "
           "p.threads[0].stringArray)</script>";
  });
  CHECK_THAT(dom_after_scripts(site.url() + "/token"), Has("got A.b"));
}

TEST_CASE("serve gives only sources that the profile names and a source directory holds") {
  const TempDir outside;
  const std::string secret = outside.write("secret.c", "secret");
  const Served served({"/build/lib/a.c", secret, "link.c", "../p.json", "latin1.c"});
  served.dir.write("src/lib/a.c", "int a;\n");
  served.dir.write("src/latin1.c", "caf\xe9!");
  const std::string unnamed = served.dir.write("src/unnamed.c", "secret");
  fs::create_symlink(secret, served.dir / "src/link.c");

  CHECK(served.source("/build/lib/a.c")["source"] == "int a;\n");
  CHECK(served.source("latin1.c")["source"] == "caf\uFFFD!");
  for (const std::string& file : Words{secret, "link.c", "../p.json"}) {
    CHECK(served.source(file) ==
          json{{"error", "the file is not inside any --source-dir that profilt was given"}});
  }
  for (const std::string& file : Words{unnamed, "unnamed.c", "lib/a.c", ""}) {
    CHECK(served.source(file) == json{{"error", "the profile names no such file"}});
  }
  for (const char* malformed : {"{", "[]", R"({"file":1})"})
    CHECK(served.post("/source/v1", malformed).contains("error"));

  const std::string question = R"({"file":"/build/lib/a.c"})";
  const std::string origin = served.symbol_server.substr(0, served.symbol_server.rfind('/'));
  CHECK(request("POST", origin + "/source/v1", {}, question).status == 404);
  CHECK(request("POST", served.symbol_server + "/source/v1", {{"Host", "localhost.example"}}, question)
            .status == 403);
  CHECK(run_profilt({"serve", "-n", served.dir / "p.json", "--source-dir", secret}).status == 2);
}

TEST_CASE("the served link names a local symbol server, which knows no library") {
  const Served served({"a.c"});
  CHECK(served.symbol_server + "/profile.json" == served_url(served.server));
  const Reply preflight = request("OPTIONS", served.symbol_server + "/symbolicate/v5");
  CHECK(preflight.status == 204);
  CHECK_THAT(preflight.headers.at("Access-Control-Allow-Methods"), Has("POST"));

  const std::string job = R"({"memoryMap":[["busy","1"]],"stacks":[[[0,16],[0,32]]]})";
  const json expected =
      json::parse(R"({"results":[{"found_modules":{"busy/1":false},"stacks":[[{"frame":0},{"frame":1}]]}]})");
  CHECK(served.post("/symbolicate/v5", R"({"jobs":[)" + job + "]}") == expected);
  CHECK(served.post("/symbolicate/v5", job) == expected);
  CHECK(served.post("/asm/v1", "{}").contains("error"));
}

TEST_CASE("the viewer's own code gets a source file through serve", "[viewer]") {
  SKIP_UNLESS(installed("profiler-cli"), "needs profiler-cli");
  const TempDir outside;
  const Served served({"/build/a.c", outside.write("b.c", "int secret;\n")});
  served.dir.write("src/a.c", "int shown;\n");
  const Viewer viewer(served_url(served.server), served.symbol_server);
  const auto annotate = [&](const char* function) {
    return viewer.ask({"function", "annotate", function, "--context", "file"});
  };
  CHECK_THAT(annotate("f-0"), Has("int shown;"));
  CHECK_THAT(annotate("f-1"), !Has("int secret;") && Has("b.c"));
}

}  // namespace profilt::test
