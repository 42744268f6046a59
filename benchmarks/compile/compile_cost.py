#!/usr/bin/env python3
"""What it costs to include each room, and to bind one more struct, beside compiling protoc's output.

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


print("Seconds to include each header alone")
headers = sorted(header.stem for header in Path(include, "tenon").glob("*.hpp"))
for room, time in least({room: partial(seconds, f"#include <tenon/{room}.hpp>") for room in headers}).items():
    print(f"  {room:14}{time:6.1f}", flush=True)

print(f"Seconds to read and write {COUNTS} structs; milliseconds for each further one between those counts")
ways = (pbtxt, config, protoc)
times = least({(way, count): partial(way, count) for way in ways for count in COUNTS})
for way in ways:
    totals = (f"{times[way, count]:6.1f}" for count in COUNTS)
    slopes = (f"{1000 * (times[way, b] - times[way, a]) / (b - a):6.0f}" for a, b in zip(COUNTS, COUNTS[1:]))
    print(f"  {way.__name__:14}", *totals, "  ", *slopes)
