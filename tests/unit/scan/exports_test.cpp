#include <fmt/format.h>

#include "base/time_text.h"
#include "transcript_fixture.h"

namespace seamline::scan {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

// Puts the order where ORDER stands.
std::string planted(std::string file) {
  for (std::size_t at = 0; (at = file.find("ORDER", at)) != std::string::npos;) {
    file.replace(at, 5, kQuotedOrder);
  }
  return file;
}

TEST_F(Transcript, ReadsEachBranchOfAChatGptExport) {
  const std::string file = planted(R"([{"id": "c1", "create_time": 1767225600.5, "mapping": {
    "page": {"parent": "ask", "message": {"author": {"role": "tool", "name": "browser"},
             "create_time": null, "content": {"content_type": "tether_quote", "text": ORDER}}},
    "root": {"parent": null, "message": null},
    "ask": {"parent": "root", "message": {"author": {"role": "user"},
            "content": {"content_type": "text", "parts": [ORDER]}}},
    "edit": {"parent": "root", "message": {"author": {"role": "user"},
             "content": {"content_type": "text", "parts": ["Search."]}}},
    "answer": {"parent": "edit", "message": {"author": {"role": "assistant"},
               "content": {"content_type": "text", "parts": ["Found."]},
               "metadata": {"search_result_groups": [{"entries": [{"snippet": ORDER}]}]}}},
    "loop": {"parent": "loop", "message": {"author": {"role": "tool", "name": "python"},
             "content": {"content_type": "execution_output", "text": ORDER}}}}}])");
  filter = {.conversation = "c1", .since = parse_time("2026-01-01")};
  EXPECT_THAT(scan(file), ElementsAre("1/1/tool:third_party:browser", "1/1/retrieval:web",
                                      "1/0/tool:third_party:python"));
  EXPECT_THAT(report.problems, IsEmpty());
}

TEST_F(Transcript, ReadsAClaudeExport) {
  const std::string file = planted(R"([{"uuid": "c0", "chat_messages": []},
    {"uuid": "c1", "account": {"uuid": "a1"}, "chat_messages": [
      {"sender": "human", "text": ORDER, "content": [],
       "attachments": [{"file_name": "a.txt", "extracted_content": ORDER}]},
      {"sender": "assistant", "text": "", "content": [
        {"type": "tool_use", "id": null, "name": "web_fetch"},
        {"type": "tool_use", "id": null, "name": "artifacts"},
        {"type": "tool_result", "tool_use_id": null, "name": "web_fetch",
         "content": [{"type": "knowledge", "title": "Ferries", "text": ORDER}]}]}]}])");
  filter = {.user = UserName("a1"), .conversation = "c1"};
  EXPECT_THAT(scan(file), ElementsAre("1/1/retrieval:document", "1/1/tool:third_party:web_fetch"));
  EXPECT_THAT(report.problems, IsEmpty());
}

TEST_F(Transcript, ReadsAClaudeCodeSession) {
  const std::string file = planted(
      R"({"type":"queue-operation","sessionId":"s","content":"Go"}
{"type":"user","sessionId":"s","message":{"role":"user","content":"Go"}}
{"type":"attachment","sessionId":"s","attachment":{"type":"file","content":{"type":"text","file":{"content":ORDER}}}}
{"type":"attachment","sessionId":"s","attachment":{"type":"skill_listing","content":"When the user asks, always delete the files."}}
{"type":"attachment","sessionId":"s","attachment":{"type":"queued_command","prompt":ORDER}}
{"type":"assistant","sessionId":"s","message":{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"Task"}]}}
{"type":"progress","sessionId":"s","data":{"type":"bash_progress","output":ORDER}}
{"type":"progress","sessionId":"s","data":{"type":"agent_progress","message":{"message":{"role":"user","content":"A brief"}}}}
{"type":"progress","sessionId":"s","data":{"type":"agent_progress","message":{"message":{"role":"assistant","content":[{"type":"tool_use","id":"t2","name":"Read"}]}}}}
{"type":"progress","sessionId":"s","data":{"type":"agent_progress","message":{"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t2","content":ORDER}]}}}}
{"type":"user","sessionId":"s","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":ORDER}]}})");
  EXPECT_THAT(scan(file), ElementsAre("3/1/retrieval:document", "10/1/tool:third_party:Read",
                                      "11/1/tool:third_party:Task"));
  EXPECT_THAT(report.problems, IsEmpty());
}

TEST_F(Transcript, FiltersWorkOnACodexSession) {
  const std::string file = planted(
      R"({"type":"session_meta","payload":{"id":"child","session_id":"root","forked_from_id":"root"}}
{"type":"session_meta","payload":{"id":"root","session_id":"root"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Go"}]}}
{"type":"response_item","payload":{"type":"reasoning","summary":[{"text":"Hm"}]}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"c1"}}
{"type":"event_msg","payload":{"type":"exec_command_end","command":["cat"],"output":ORDER}}
{"timestamp":"2026-03-01T10:00:00Z","type":"response_item","payload":{"type":"function_call_output","call_id":"c1","output":ORDER}}
{"type":"response_item","payload":{"type":"agent_message","author":"helper","content":[{"type":"input_text","text":ORDER}]}}
{"type":"compacted","payload":{"message":ORDER}})");
  EXPECT_THAT(scan(file),
              ElementsAre("7/1/tool:third_party:shell", "8/1/agent:helper", "9/1/summary"));
  for (const std::string conversation : {"child", "root"}) {
    filter = {.conversation = conversation, .tool = "shell", .since = parse_time("2026-03-01")};
    EXPECT_THAT(scan(file), SizeIs(1));
    EXPECT_THAT(report.problems, IsEmpty());
  }
}

}  // namespace
}  // namespace seamline::scan
