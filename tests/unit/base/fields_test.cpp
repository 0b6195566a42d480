#include "base/fields.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace seamline {
namespace {

using namespace std::string_literals;

enum class Colour : std::uint8_t { red, green };
constexpr auto names_of(Colour /*unused*/) {
  return std::to_array<std::string_view>({"red", "green"});
}

TEST(Fields, HaveTheStoredFormat) {
  EXPECT_EQ(pack("ab", -7, Colour::green, ""), "\0\0\0\2ab\0\0\0\2-7\0\0\0\5green\0\0\0\0"s);
  EXPECT_EQ(pack(std::string(0x1'02'83, 'x')).substr(0, 4), "\0\x01\x02\x83"s);
}

TEST(Fields, ABoundaryCannotMove) {
  EXPECT_NE(pack("ab", "c"), pack("a", "bc"));
  EXPECT_NE(pack("a", ""), pack("a"));
}

TEST(Fields, ReadBackAsWritten) {
  EXPECT_TRUE(rc::check([](const std::string& text, std::int64_t number, bool flag) {
    const std::tuple written{text,           number,       flag, from_millis(number),
                             UserName(text), Colour::green};
    const std::string bytes = std::apply([](const auto&... all) { return pack(all...); }, written);
    std::remove_const_t<decltype(written)> read;
    FieldReader reader(bytes);
    std::apply([&](auto&... all) { reader.read(all...); }, read);
    const bool same = read == written;
    RC_ASSERT(same && reader.done());
  }));
}

TEST(Fields, ARecordCutAnywhereThrows) {
  const std::string bytes = pack("name", 12);
  std::string name;
  int number = 0;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(FieldReader(bytes.substr(0, size)).read(name, number), std::runtime_error);
  }
}

TEST(Fields, AFieldOfAnotherTypeThrows) {
  int number = 0;
  Colour colour{};
  EXPECT_THROW(FieldReader(pack("12x")).read(number), std::runtime_error);
  EXPECT_THROW(FieldReader(pack("blue")).read(colour), std::runtime_error);
}

}  // namespace
}  // namespace seamline
