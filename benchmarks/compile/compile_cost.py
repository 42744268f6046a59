#!/usr/bin/env python3
"""What it costs to compile a first call beside nlohmann/json, to include each header, and to bind one more struct.

Usage: compile_cost.py INCLUDE_FOLDER PROTOBUF_PREFIX COMPILER...
"""

import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

include, protobuf, *compiler = sys.argv[1:]
COUNTS = (1, 10, 50, 100)
ROUNDS = 3
FIELDS = (  # Name, C++ type, protobuf type.
    ("name", "std::string", "string"),
    ("units", "int", "int32"),
    ("rate", "float", "float"),
    ("use_bias", "bool", "bool"),
    ("seed", "std::optional<std::int64_t>", "optional int64"),
    ("strides", "std::vector<int>", "repeated int32"),
    ("inputs", "std::vector<std::string>", "repeated string"),
    ("activation", "std::string", "string"),
)

YARDSTICK = """#include <nlohmann/json.hpp>
std::string f(const std::string& text) { return nlohmann::json::parse(text).dump(); }"""
WEIGHTS = "struct s { tenon::tensor<float> weight; std::vector<float> bias; };"
FIRST_CALLS = {
    "pbtxt::read": """#include <tenon/pbtxt.hpp>
        struct s { std::string name; int units = 0; float rate = 0; std::vector<int> strides; };
        s f(const char* path) { return tenon::pbtxt::read<s>(path); }""",
    "params::load": f"""#include <tenon/params.hpp>
        {WEIGHTS} void f(const char* path, s& model) {{ tenon::params::load(path, model); }}""",
    "keras::read": """#include <tenon/keras.hpp>
        struct dense {
          static constexpr std::string_view class_name = "Dense";
          int units = 0;
          std::string activation = "linear";
          tenon::tensor<float> kernel;
          std::optional<tenon::tensor<float>> bias;
        };
        auto f(const char* path) { return tenon::keras::read<tenon::registry<dense>>(path); }""",
    "load.hpp": f"""#include <tenon/load.hpp>
        #include <tenon/safetensors.hpp>
        {WEIGHTS} void f(const char* path, s& model) {{ tenon::params::load(tenon::safetensors::open(path), model); }}""",
}
MODES = {"compiled once": ("-DTENON_SEPARATE_COMPILATION",), "header-only": ()}


def seconds(source, *flags):
    """Processor time of one compilation."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [*compiler, "-std=c++20", "-O2", "-c", "-o/dev/null", f"-I{include}", *flags, "-xc++", "-"]
    subprocess.run(command, input=source.encode(), check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def bound(room, body, count):
    members = "".join(f"{cpp} {name};" for name, cpp, _ in FIELDS)
    structs = (f"struct s{i} {{ {members} }};\n{body.replace('STRUCT', f's{i}')}\n" for i in range(count))
    return seconds(f"#include <tenon/{room}.hpp>\n" + "".join(structs))


def pbtxt(count):
    body = "std::string f_STRUCT(std::string_view t) { return tenon::pbtxt::to_string(tenon::pbtxt::parse<STRUCT>(t)); }"
    return bound("pbtxt", body, count)


def config(count):
    body = "tenon::config f_STRUCT(const tenon::config& c) { return tenon::to_config(tenon::from_config<STRUCT>(c)); }"
    return bound("config", body, count)


def protoc(count):
    members = "".join(f"{proto} {name} = {number};" for number, (name, _, proto) in enumerate(FIELDS, 1))
    with tempfile.TemporaryDirectory() as folder:
        messages = "".join(f"message s{i} {{ {members} }}\n" for i in range(count))
        Path(folder, "m.proto").write_text('syntax = "proto3";\n' + messages)
        subprocess.run([f"{protobuf}/bin/protoc", "--cpp_out=.", "m.proto"], cwd=folder, check=True)
        return seconds('#include "m.pb.cc"', "-DNDEBUG", f"-I{folder}", "-isystem", f"{protobuf}/include")


def least(tasks):
    """The least time of each task. They take turns, so that a slow spell of the host falls on all alike."""
    rounds = [{key: task() for key, task in tasks.items()} for _ in range(ROUNDS)]
    return {key: min(times[key] for times in rounds) for key in tasks}


calls = {(call, mode): partial(seconds, FIRST_CALLS[call], *MODES[mode]) for call in FIRST_CALLS for mode in MODES}
times = least({"yardstick": partial(seconds, YARDSTICK), **calls})
print(f"A first call, as a multiple of nlohmann's parse and dump ({times['yardstick']:.1f} s): {', '.join(MODES)}")
for call in FIRST_CALLS:
    print(f"  {call:14}", *(f"{times[call, mode] / times['yardstick']:6.2f}" for mode in MODES), flush=True)

print(f"Seconds to include each header alone: {', '.join(MODES)}")
for room in sorted(header.stem for header in Path(include, "tenon").glob("*.hpp") if header.stem != "src"):
    print(f"  {room:14}", *(f"{seconds(f'#include <tenon/{room}.hpp>', *flags):6.1f}" for flags in MODES.values()), flush=True)

print(f"Seconds to read and write {COUNTS} structs; milliseconds for each further one between those counts")
ways = (pbtxt, config, protoc)
times = least({(way, count): partial(way, count) for way in ways for count in COUNTS})
for way in ways:
    totals = (f"{times[way, count]:6.1f}" for count in COUNTS)
    slopes = (f"{1000 * (times[way, b] - times[way, a]) / (b - a):6.0f}" for a, b in zip(COUNTS, COUNTS[1:]))
    print(f"  {way.__name__:14}", *totals, "  ", *slopes)
