#include "base/time_text.h"

#include <gmock/gmock.h>

namespace seamline {
namespace {

std::string read(std::string_view text) {
  const auto time = parse_time(text);
  return time ? format_time(*time) : "refused";
}

TEST(ParseTime, ReadsDatesOffsetsAndFractions) {
  EXPECT_EQ(read("2024-02-29"), "2024-02-29T00:00:00.000Z");
  EXPECT_EQ(read("2026-01-01T07:30:00+08:00"), "2025-12-31T23:30:00.000Z");
  EXPECT_EQ(read("2026-01-01T07:30:00Z"), "2026-01-01T07:30:00.000Z");
  EXPECT_EQ(read("2026-01-01t07:30:00z"), "2026-01-01T07:30:00.000Z");
  EXPECT_EQ(read("2026-01-01T07:30:00+0800"), "2025-12-31T23:30:00.000Z");
  EXPECT_EQ(read("2026-01-01 07:30:00-08"), "2026-01-01T15:30:00.000Z");
  EXPECT_EQ(read("2026-01-31 09:30:05.5"), "2026-01-31T09:30:05.500Z");
  EXPECT_EQ(read("2026-01-31T09:30:05.123456-00:30"), "2026-01-31T10:00:05.123Z");
}

TEST(ParseTime, RefusesWhatItWouldHaveToGuess) {
  for (const char* text :
       {"", "01/02/2026", "2026-02-29", "2026-1-1", "2030-01-110:00:00", "-026-01-01",
        "2026-01-31T24:00:00Z", "2026-01-31T09:30", "2026-01-31T09:30:00+8", "2026-01-31Z"}) {
    EXPECT_EQ(read(text), "refused") << text;
  }
}

}  // namespace
}  // namespace seamline
