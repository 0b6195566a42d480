#include "policy/origin.h"

#include <gtest/gtest.h>

namespace seamline::policy {
namespace {

TEST(Origins, ANameKeepsItsLettersAndNothingThatCouldEndALabel) {
  for (const auto& [name, label] : {std::pair("查询工单", "agent:查询工单"),
                                    {"café.get-menu", "agent:café.get-menu"},
                                    {"a\" b>\n\u3164＞\xff", "agent:a__b_____"}}) {
    const Origin origin(Origin::Kind::agent, name);
    EXPECT_EQ(origin.label(), label);
    EXPECT_EQ(Origin::parse(origin.label()), origin);
  }
}

}  // namespace
}  // namespace seamline::policy
