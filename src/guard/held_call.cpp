#include "guard/held_call.h"

#include "base/fields.h"

namespace seamline::guard {

std::string encode(const HeldCall& call) {
  FieldWriter fields;
  fields.add(call.tool, call.arguments, call.grantable.size());
  for (const auto& [argument, value] : call.grantable) fields.add(argument, value);
  return fields.take();
}

HeldCall decode_held_call(std::string_view payload) {
  HeldCall call;
  std::size_t count = 0;
  FieldReader fields(payload);
  fields.read(call.tool, call.arguments, count);
  call.grantable.resize(count);
  for (auto& [argument, value] : call.grantable) fields.read(argument, value);
  return call;
}

}  // namespace seamline::guard
