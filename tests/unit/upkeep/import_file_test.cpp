#include "upkeep/import_file.h"

#include <gmock/gmock.h>

namespace seamline::upkeep {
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
}  // namespace seamline::upkeep
