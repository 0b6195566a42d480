#include <pybind11/stl/filesystem.h>

#include "records.h"

// seamline/_native.pyi has the types and the documentation.
namespace seamline::python {
namespace {

using py::literals::operator""_a;
// Other threads run while the disk is waited for.
using Blocking = py::call_guard<py::gil_scoped_release>;

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 sets the signature.
void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Exception& exception) {
    const py::object type = records().attr("Error");
    const py::object message = py::bytes(exception.what()).attr("decode")("utf-8", "replace");
    PyErr_SetObject(type.ptr(), type(message, exception.code()).ptr());
  }
}

template <typename T>
T converted(const py::object& given, const char* expectation) try {
  return given.cast<T>();
} catch (const py::cast_error&) {
  throw py::type_error(expectation);
}

// It takes any objects, since pybind11's error for a wrong type would print the keys.
Guard make_guard(const py::object& keys, const py::object& tools, const py::object& policy) {
  const bool is_one = py::isinstance<py::str>(keys) || py::isinstance<py::bytes>(keys);
  return Guard(
      converted<std::vector<std::string>>(is_one ? py::object(py::make_tuple(keys)) : keys,
                                          "keys must be a str or bytes, or a list of those"),
      converted<std::vector<Tool>>(tools, "tools must be a list of Tool; see Tool.from_chat"),
      policy.is_none() ? Policy() : converted<Policy>(policy, "policy must be a Policy"));
}

void bind_conversations(py::module_& module) {
  py::class_<Policy>(module, "Policy")
      .def(py::init())
      .def_static("parse", &Policy::parse, "toml"_a)
      .def_static("load", &Policy::load, "file"_a);

  py::class_<Guard>(module, "Guard")
      .def(py::init(&make_guard), "keys"_a, "tools"_a = py::tuple(), "policy"_a = py::none())
      .def_static("generate_key", &Guard::generate_key);

  py::class_<Conversation>(module, "Conversation")
      .def(py::init<const Guard&, std::string, std::string, std::vector<Message>>(), "guard"_a,
           "user"_a, "id"_a, "stored"_a = py::tuple())
      // Copies, since making the dataclasses lets another thread add a message.
      .def_property_readonly("messages", [](const Conversation& self) { return self.messages(); })
      .def_property_readonly("findings", &Conversation::findings)
      .def(
          "add", [](Conversation& self, Message message) { return self.add(std::move(message)); },
          "message"_a)
      .def("wrap", &Conversation::wrap)
      .def("judge", &Conversation::judge, "call"_a)
      .def("filter", &Conversation::filter, "answer"_a);
}

void bind_memories(py::module_& module) {
  py::class_<Memories>(module, "Memories")
      .def(
          "remember",
          [](const Memories& self, Value value, std::string key, std::string space,
             std::string reason, std::string copy_of) {
            return self.remember({std::move(value), std::move(key), std::move(space),
                                  std::move(reason), std::move(copy_of)});
          },
          "value"_a, py::kw_only(), "key"_a = "", "namespace"_a = "", "reason"_a = "",
          "copy_of"_a = "", Blocking())
      .def("change", &Memories::change, "id"_a, "value"_a, "reason"_a, Blocking())
      .def("forget", &Memories::forget, "id"_a, "reason"_a, Blocking())
      .def("rollback", &Memories::rollback, "id"_a, "version"_a, "reason"_a, Blocking())
      .def("find", &Memories::find, "key"_a, "namespace"_a = "", Blocking())
      .def("recall", &Memories::recall, "query"_a, "limit"_a = 10, "namespace"_a = "", Blocking())
      .def("list", &Memories::list, "namespace"_a = "", Blocking())
      .def("history", &Memories::history, "id"_a, Blocking())
      .def("pending", &Memories::pending, Blocking())
      .def("approve", &Memories::approve, "approval_id"_a, "reason"_a = "", Blocking())
      .def("reject", &Memories::reject, "approval_id"_a, "reason"_a = "", Blocking());

  py::class_<MemoryStore>(module, "MemoryStore")
      .def(py::init([](const std::filesystem::path& folder, const std::optional<Policy>& policy) {
             const py::gil_scoped_release blocking;
             return policy ? MemoryStore(folder, *policy) : MemoryStore(folder);
           }),
           "folder"_a, "policy"_a = py::none())
      .def("for_agent",
           py::overload_cast<std::string_view, std::string_view>(&MemoryStore::for_agent,
                                                                 py::const_),
           "user"_a, "session"_a = "")
      .def("for_agent", py::overload_cast<const Conversation&>(&MemoryStore::for_agent, py::const_),
           "conversation"_a)
      .def("for_user", &MemoryStore::for_user, "user"_a);
}

}  // namespace
}  // namespace seamline::python

PYBIND11_MODULE(_native, module) {
  pybind11::register_local_exception_translator(seamline::python::translate);
  seamline::python::bind_conversations(module);
  seamline::python::bind_memories(module);
}
