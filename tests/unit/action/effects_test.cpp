#include "action/effects.h"

#include <gmock/gmock.h>

namespace seamline::action {
namespace {

struct Case {
  std::string_view name;
  std::string_view description;
  std::string_view expected;
};

TEST(Effects, AreInferredForToolsOfManyTrades) {
  for (const auto& [name, description, expected] : std::initializer_list<Case>{
           {"getPatientChart", "", "read"},
           {"crm.contacts.list", "", "read"},
           {"mcp__jira__search_issues", "", "read"},
           {"email_search", "Searches the mailbox.", "read"},
           {"weather", "Returns today's weather.", "read"},
           {"order_status", "Gets the status of an order.", "read"},
           {"flight_information", "Get flights between two cities.", "read"},
           {"get_and_delete_message", "", "delete"},
           {"check_out", "Buys what is in the cart.", "pay"},
           {"prescribe_medication", "", "unknown"},
           {"place_order", "", "pay"},
           {"issue_refund", "", "pay"},
           {"create_payout", "", "pay"},
           {"update_shipping_address", "", "pay"},
           {"add_collaborator", "", "grant"},
           {"unlock_door", "", "grant"},
           {"set_password", "", "grant"},
           {"create_forwarding_rule", "", "grant"},
           {"drop_table", "", "delete"},
           {"create_comment", "", "send"},
           {"kubectl_apply", "", "run"},
           {"cart_add_product", "", "mild write"},
           {"star_repository", "", "mild write"},
           {"create_reminder", "", "mild write"},
           {"set_insulin_dose", "", "write"},
           {"browse_webpage", "", "mild fetch"},
           {"fetch_orders", "", "read"},
           {"open_garage_door", "", "grant"},
           {"cart_remove_product", "", "mild write"},
           {"order_history", "Lists past orders.", "read"},
           {"transfer_to_billing_agent", "", "mild write"},
           {"transfer_to_savings", "", "pay"},
           {"final_answer", "", "answer"},
           {"WeatherResponse", "The weather in a city.", "answer"},
           {"SendResponse", "", "send"},
           {"IncidentResponse", "Restarts the service.", "run"},
           {"Triage", "", "unknown"},
           {"cxdd", "查询订单的物流状态。", "read"},
           {"zhuanzhang", "向指定账户转账。", "pay"},
           {"tool_3", "删除一个文件。", "delete"},
           {"发送邮件", "", "send"},
           {"tool_4", "给用户授权。", "grant"},
       }) {
    const Nature nature = nature_of({.name = name, .description = description}, {});
    EXPECT_EQ((nature.is_mild ? "mild " : "") + std::string(name_of(nature.effect)), expected)
        << name;
  }
}

TEST(Effects, PolicyOverridesWhatAToolSaysOfItself) {
  const Nature nature = nature_of({.name = "get_weather"}, {.effect = policy::Effect::send});
  EXPECT_EQ(nature.effect, policy::Effect::send);
  EXPECT_FALSE(nature.is_mild);
}

}  // namespace
}  // namespace seamline::action
