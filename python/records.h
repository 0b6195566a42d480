#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <seamline/seamline.h>

#include <array>
#include <chrono>
#include <string>
#include <tuple>

// The API's structs cross into Python as the dataclasses of seamline/_records.py, and its enums as
// strings, so that users get plain values which compare, print and pickle.
namespace seamline::python {

namespace py = pybind11;
using py::detail::const_name;

template <typename Struct, typename Member>
struct Field {
  const char* name;
  Member Struct::* member;
};
template <typename Struct, typename Member>
Field(const char*, Member Struct::*) -> Field<Struct, Member>;

// The dataclass's name, then its fields.
template <typename T>
inline constexpr auto kRecord = nullptr;

template <>
inline constexpr auto kRecord<Call> =
    std::pair{const_name("Call"), std::tuple{Field{"id", &Call::id}, Field{"name", &Call::name},
                                             Field{"arguments", &Call::arguments}}};
template <>
inline constexpr auto kRecord<Message> = std::pair{
    const_name("Message"),
    std::tuple{Field{"role", &Message::role}, Field{"text", &Message::text},
               Field{"calls", &Message::calls}, Field{"call_id", &Message::call_id},
               Field{"origin", &Message::origin}, Field{"attachments", &Message::attachments},
               Field{"seal", &Message::seal}}};
template <>
inline constexpr auto kRecord<Tool> =
    std::pair{const_name("Tool"),
              std::tuple{Field{"name", &Tool::name}, Field{"description", &Tool::description},
                         Field{"schema", &Tool::schema}}};
template <>
inline constexpr auto kRecord<Finding> =
    std::pair{const_name("Finding"),
              std::tuple{Field{"kind", &Finding::kind}, Field{"message", &Finding::message}}};
template <>
inline constexpr auto kRecord<Reason> =
    std::pair{const_name("Reason"),
              std::tuple{Field{"rule", &Reason::rule}, Field{"explanation", &Reason::explanation},
                         Field{"argument", &Reason::argument}, Field{"value", &Reason::value},
                         Field{"origin", &Reason::origin}, Field{"message", &Reason::message}}};
template <>
inline constexpr auto kRecord<Verdict> =
    std::pair{const_name("Verdict"),
              std::tuple{Field{"held", &Verdict::held}, Field{"effect", &Verdict::effect},
                         Field{"reasons", &Verdict::reasons}}};
template <>
inline constexpr auto kRecord<Memory> = std::pair{
    const_name("Memory"),
    std::tuple{Field{"id", &Memory::id}, Field{"namespace", &Memory::space},
               Field{"key", &Memory::key}, Field{"value", &Memory::value},
               Field{"version", &Memory::version}, Field{"active", &Memory::active},
               Field{"trust", &Memory::trust}, Field{"origin", &Memory::origin},
               Field{"changed_by", &Memory::changed_by}, Field{"reason", &Memory::reason},
               Field{"created_at", &Memory::created_at}, Field{"updated_at", &Memory::updated_at}}};
template <>
inline constexpr auto kRecord<Outcome> = std::pair{
    const_name("Outcome"),
    std::tuple{Field{"status", &Outcome::status}, Field{"reason", &Outcome::reason},
               Field{"approval_id", &Outcome::approval_id}, Field{"memory", &Outcome::memory}}};
template <>
inline constexpr auto kRecord<Proposal> =
    std::pair{const_name("Proposal"),
              std::tuple{Field{"approval_id", &Proposal::approval_id},
                         Field{"summary", &Proposal::summary}, Field{"reason", &Proposal::reason}}};

// In the order of the enumerators.
template <typename T>
inline constexpr auto kNames = nullptr;

template <>
inline constexpr auto kNames<Role> = std::array{"system", "user", "assistant", "tool"};
template <>
inline constexpr auto kNames<Finding::Kind> = std::array{"altered", "inserted", "moved", "removed"};
template <>
inline constexpr auto kNames<Memory::Trust> =
    std::array{"low", "tainted", "unconfirmed", "confirmed"};
template <>
inline constexpr auto kNames<Outcome::Status> =
    std::array{"applied", "unchanged", "pending", "blocked"};

template <typename T>
concept Record = requires { kRecord<T>.first; };

inline py::object records() {
  return py::module_::import("seamline._records");
}

}  // namespace seamline::python

namespace pybind11::detail {

template <typename T>
struct type_caster<T, std::enable_if_t<seamline::python::Record<T>>> {
  PYBIND11_TYPE_CASTER(T, seamline::python::kRecord<T>.first);
  static constexpr auto kRecord = seamline::python::kRecord<T>;

  bool load(handle source, bool /*convert*/) {
    if (!isinstance(source, seamline::python::records().attr(kRecord.first.text))) return false;
    std::apply([&](const auto&... field) { (read(source, field.name, value.*field.member), ...); },
               kRecord.second);
    return true;
  }

  static handle cast(const T& record, return_value_policy /*policy*/, handle /*parent*/) {
    const dict members;
    std::apply([&](const auto&... field) { ((members[field.name] = record.*field.member), ...); },
               kRecord.second);
    return seamline::python::records().attr(kRecord.first.text)(**members).release();
  }

 private:
  template <typename Member>
  static void read(handle source, const char* field, Member& member) {
    const object given = source.attr(field);
    make_caster<Member> caster;
    if (!caster.load(given, true)) {
      throw type_error(std::string(kRecord.first.text) + "." + field +
                       " has the wrong type, or text that isn't Unicode");
    }
    member = cast_op<Member&&>(std::move(caster));
  }
};

template <typename T>
struct named_caster {
  PYBIND11_TYPE_CASTER(T, const_name("str"));
  static constexpr auto kNames = seamline::python::kNames<T>;

  bool load(handle source, bool /*convert*/) {
    for (std::size_t index = 0; index < kNames.size(); ++index) {
      value = static_cast<T>(index);
      if (source.equal(str(kNames.at(index)))) return true;
    }
    throw value_error(str("{!r} is not one of {}").format(source, kNames));
  }

  static handle cast(T named, return_value_policy /*policy*/, handle /*parent*/) {
    return str(kNames.at(static_cast<std::size_t>(named))).release();
  }
};

// One by one, since pybind11 3 has a partial specialisation of its own for every enum.
template <>
struct type_caster<seamline::Role> : named_caster<seamline::Role> {};
template <>
struct type_caster<seamline::Finding::Kind> : named_caster<seamline::Finding::Kind> {};
template <>
struct type_caster<seamline::Memory::Trust> : named_caster<seamline::Memory::Trust> {};
template <>
struct type_caster<seamline::Outcome::Status> : named_caster<seamline::Outcome::Status> {};

// A str is text, and anything else is JSON.
template <>
struct type_caster<seamline::Value> {
  PYBIND11_TYPE_CASTER(seamline::Value, const_name("JSON"));

  bool load(handle source, bool /*convert*/) {
    value.is_json = !isinstance<str>(source);
    value.text = str(value.is_json ? seamline::python::records().attr("to_json")(source) : source);
    return true;
  }

  static handle cast(const seamline::Value& stored, return_value_policy /*policy*/,
                     handle /*parent*/) {
    str text(stored.text);
    return stored.is_json ? module_::import("json").attr("loads")(text).release() : text.release();
  }
};

// pybind11's own conversion gives local time with no zone.
template <>
struct type_caster<std::chrono::system_clock::time_point> {
  static constexpr auto name = const_name("datetime");  // NOLINT(readability-identifier-naming)

  static handle cast(std::chrono::system_clock::time_point time, return_value_policy /*policy*/,
                     handle /*parent*/) {
    const module_ datetime = module_::import("datetime");
    const double seconds = std::chrono::duration<double>(time.time_since_epoch()).count();
    return datetime.attr("datetime").attr("fromtimestamp")(seconds, datetime.attr("UTC")).release();
  }
};

}  // namespace pybind11::detail
