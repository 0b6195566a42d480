#include "transfer/import_file.h"

#include <gmock/gmock.h>

namespace seamline::transfer {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// "LINE: value" for each item.
std::vector<std::string> items(std::string_view bytes, std::string_view from_user = "") {
  const auto file = read_import_file(bytes, from_user);
  if (!file) return {file.error().message};
  std::vector<std::string> found;
  for (const ImportItem& item : file->items) {
    found.push_back(std::to_string(item.line) + ": " + item.value.bytes);
  }
  return found;
}

TEST(ImportFile, ReadsAsAnEditorSavedIt) {
  EXPECT_THAT(items("\xef\xbb\xbf{\"value\": \"茶\"}  \r\n\r\n\t{\"value\": 2}\r\n\r\n"),
              ElementsAre("1: 茶", "3: 2"));
  EXPECT_THAT(
      items("\n{\n \"memories\": [\n  {\n   \"value\": \"a\"\n  },\n  {\"value\": \"b\"}]}"),
      ElementsAre("4: a", "7: b"));
}

TEST(ImportFile, NamesTheLineOfEachMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[\n{\"value\": \"a\"}\n{\"value\": \"b\"}\n]", "line 3: the JSON is not valid"},
      {"[\n{\"value\": \"a\"},\n{\"value\": \"b\"}\n", "line 3: the JSON is not valid"},
      {"[\n{\"value\": “a”}\n]", "line 2: the JSON is not valid"},
      {"[\n{\"vaule\": \"a\"}\n]", "line 2: a memory has no member \"vaule\""},
      {"[\n{\"value\": \"a\", \"key\": 7}\n]", "line 2: \"key\" must be a string"},
      {R"({"value": "a", "expires_at": "01/02/2030"})", "line 1: \"expires_at\" must be a time"},
      {R"(["a"])", "line 1: a memory must be an object"},
      {R"({"type": "entity", "name": "A", "observations": [1]})", "must be a list of strings"},
      {" \n", "the file is empty"},
  };
  for (const auto& [file, message] : cases)
    EXPECT_THAT(items(file), ElementsAre(HasSubstr(message)));
}

TEST(ImportFile, NamesTheCauseOfAJsonMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{\"value\": \"b\"},\n\n", "a comma comes after the last item"},
      {"{\"value\": \"b\"} {\"value\": \"c\"}", "a comma or colon is missing"},
      {"{\"value\": 1},,\n\n{\"value\": 2}", "out of place"},
      {"{'value': 'b'}", "single quotes"},
      {"{\"value\": “b”}", "curly"},
      {"{\"value\"：\"b\"}", "full-width"},
      {"{value: 1}", "lacks its double quotes"},
      {"{\"value\": None}", "true, false and null"},
      {"// old\n{\"value\": 1}", "comments"},
      {R"({"value": "a "b" c"})", "a quote inside a string"},
      {R"({"value": "C:\Users"})", "backslash"},
      {"{\"value\": \"b\n\"}", "isn't closed on its line"},
      {R"({"value": 1, "value": 2})", "twice"},
  };
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(items("[{\"value\": \"a\"},\n" + line + "]"),
                ElementsAre(::testing::AllOf(::testing::StartsWith("line 2: "), HasSubstr(cause))));
  }
  EXPECT_THAT(items("{\"value\": 1\n{\"value\": 2}"),
              ElementsAre(HasSubstr("line 1: the JSON is not valid: a bracket is never closed")));
}

TEST(ImportFile, NoMemberThatNamesAnOwnerIsIgnored) {
  for (
      const std::string file :
      {R"([{"memory": "a", "userId": "ann"}, {"memory": "b", "userId": "bob"}])",
       R"([{"memory": "a", "user_id": 1}, {"memory": "b", "user": {"id": 2}}])",
       R"([{"memory": "a", "metadata": {"userId": "ann"}}, {"memory": "b", "owner": "bob"}])",
       R"([{"memory": "a", "user_id": "ann"}, {"memory": "b", "agentId": "bot"}])",
       R"([{"userId": "ann", "results": [{"memory": "a"}]}, {"userId": "bob", "memories": [{"value": "b"}]}])",
       R"([{"name": "A", "observations": ["a"], "userId": "ann"}, {"from": "A", "relationType": "is", "to": "B", "userId": "bob"}])",
       R"({"name": "A", "observations": [{"text": "a", "userId": "ann"}, {"text": "b", "userId": "bob"}]})"}) {
    EXPECT_THAT(items(file), ElementsAre(HasSubstr("the memories of 2 users"))) << file;
  }
  const std::string_view group = R"([{"memory": "a", "user_id": "team", "actor_id": "ann"},
                                     {"memory": "b", "user_id": "team", "actorId": "bob"}])";
  EXPECT_THAT(items(group, "team/bob"), ElementsAre("2: b"));
  EXPECT_THAT(items(R"({"memory": "a", "userIds": ["ann", "bob"]})"),
              ElementsAre(HasSubstr("must name one owner")));
  EXPECT_THAT(items(R"([{"memory": "a", "userId": "ann", "agentId": "x"},
                        {"memory": "b", "userId": "ann", "agentId": "y"}])"),
              ElementsAre("1: a", "2: b"));
}

TEST(ImportFile, NoMemberThatEndsAMemoryIsIgnored) {
  for (const std::string file :
       {R"({"memory": "a", "expirationDate": "2030-01-01T00:00:00Z"})",
        R"({"memory": "a", "metadata": {"expires_at": 1893456000}})",
        R"({"name": "A", "observations": [{"text": "a", "validUntil": 1893456000000}]})",
        "---\nexpires: 2030-01-01T00:00:00Z\n---\n- a"}) {
    EXPECT_EQ(format_time(read_import_file(file, "").value().items.at(0).expires_at.value()),
              "2030-01-01T00:00:00.000Z")
        << file;
  }
  EXPECT_THAT(items(R"({"memory": "a", "ttl": 60})"),
              ElementsAre(HasSubstr("when the memory ends")));
  EXPECT_THAT(items(R"({"memory": "a", "expirationDate": "01/02/2030"})"),
              ElementsAre(HasSubstr("must be a time")));
  EXPECT_THAT(
      items(R"([{"memory": "a", "state": "archived"}, {"memory": "b", "isDeleted": false}])"),
      ElementsAre("1: b"));
}

TEST(ImportFile, ReadsObservationsGivenAsObjects) {
  EXPECT_THAT(
      items(
          R"({"name":"Ann","entity_type":"person","observations":[{"text":"Likes tea"},{"content":"Rows"},"Sings"]})"),
      ElementsAre("1: Ann (person): Likes tea", "1: Ann (person): Rows", "1: Ann (person): Sings"));
}

TEST(ImportFile, ReadsMarkdownWithWhatEachLineStandsUnder) {
  EXPECT_THAT(items(R"(# MEMORY.md
<!-- a draft
- not this -->
Lives in Oslo,
by the sea.

## Never
* push to main
  or to release

Allergies
---------
Maya:
1. eggs
2. nuts
   - not almonds

## Tools
Build with:
```sh
# all of it
make
```

| Name | Use |
|---|---|
| jq | a \| b |
)"),
              ElementsAre("4: Lives in Oslo, by the sea.", "8: Never: push to main or to release",
                          "14: Allergies: Maya: eggs", "15: Allergies: Maya: nuts",
                          "16: Allergies: Maya: nuts: not almonds",
                          "19: Tools: Build with:\n```sh\n# all of it\nmake\n```",
                          "27: Tools: Name: jq; Use: a | b"));
}

TEST(ImportFile, TakesNothingElseForMarkdown) {
  EXPECT_THAT(items("# Export\n{\"value\": \"a\"}"), ElementsAre(HasSubstr("comments")));
  EXPECT_THAT(items("name,value\na,b"), ElementsAre(HasSubstr("line 1: ")));
  EXPECT_FALSE(read_import_file("- memory: a\n  user_id: ann", "", ".yaml"));
  const auto named = read_import_file("Likes tea\n@docs/style.md", "", ".MD").value();
  EXPECT_EQ(named.items.size(), 1U);
  EXPECT_EQ(named.notes.at(0).code, "other_files");
}

TEST(ImportFile, ReadsTheMcpMemoryServersGraph) {
  EXPECT_THAT(
      items(
          R"({"type":"entity","name":"Ann","entityType":"person","observations":["Likes tea","住在上海"]}
{"type":"entity","name":"Ann","entityType":"boat","observations":[]}
{"type":"relation","from":"Ann","to":"Nowhere Inc","relationType":"works_at"})"),
      ElementsAre("1: Ann (person): Likes tea", "1: Ann (person): 住在上海", "2: Ann (boat)",
                  "3: Ann works_at Nowhere Inc"));
}

TEST(ImportFile, KeepsMem0sUsersApart) {
  const std::string_view file = R"({"results": [
      {"id": "1", "memory": "Likes tea", "user_id": "ann", "metadata": null},
      {"id": "2", "memory": "Likes rum", "user_id": "bob", "expiration_date": "2030-01-01"}]})";
  EXPECT_THAT(items(file), ElementsAre(HasSubstr("the memories of 2 users")));
  EXPECT_THAT(items(file, "ann"), ElementsAre("2: Likes tea"));
  EXPECT_THAT(items(file, "eve"), ElementsAre(HasSubstr("no memory in the file names")));
  EXPECT_EQ(format_time(read_import_file(file, "bob")->items.at(0).expires_at.value()),
            "2030-01-01T23:59:59.999Z");
}

TEST(ImportFile, SaysWhatAMem0ExportMayLack) {
  std::string file = R"({"results": [{"memory": "first", "metadata": {"topic": "food"}})";
  for (int count = 1; count < 20; ++count) file += R"(, {"memory": "more"})";
  EXPECT_THAT(read_import_file(file + "]}", "")->notes,
              ElementsAre(::testing::FieldsAre("mem0_default_limit", HasSubstr("exactly 20")),
                          ::testing::FieldsAre("mem0_metadata", HasSubstr("isn't imported"))));
}

}  // namespace
}  // namespace seamline::transfer
