#pragma once

// Uses the headers for park.proto and for a wide message. The answers in `fixtures` are protoc's.

#include <tenon/json.hpp>
#include <tenon/pb.hpp>
#include <tenon/pbtxt.hpp>

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <limits>
#include <string>

#include "expect.hpp"

inline std::string content_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

template <class Park>
void check_against_protoc(const std::filesystem::path& fixtures) {
  const auto park = tenon::pbtxt::read<Park>(fixtures / "park.pbtxt");
  EXPECT(tenon::pbtxt::to_string(park) == content_of(fixtures / "park.canonical"));
  EXPECT(tenon::pb::to_string(park) == content_of(fixtures / "park.pb"));
  EXPECT(tenon::pb::read<Park>(fixtures / "park.pb") == park);
  EXPECT(park.animals[0].Keeper_kept_by->id == 0);
  EXPECT(park.visitors == 0 && park.heights.at(-1) == -2 && park.codes[0].value == 2);

  const std::string newer = content_of(fixtures / "park.pb") + "\xF8\x07\x01";
  EXPECT(tenon::pb::to_string(tenon::pb::parse<Park>(newer)) == newer);
}

template <class Animal>
void check_proto2() {
  Animal animal;
  animal.name = "a";
  EXPECT(animal.legs == 4 && animal.kind == Animal::Kind::MAX && animal.height == 1e-3 && animal.whole == 2);
  EXPECT(std::isinf(animal.weight) && animal.weight < 0 && animal.tag == std::string("a\0\"b", 4));
  EXPECT(animal.least == std::numeric_limits<std::int64_t>::min() && animal.most + 1 == 0);
  EXPECT(!animal.errno_ && !animal.cave && tenon::name_of(Animal::Kind::NULL_) == "NULL");
  EXPECT(tenon::pbtxt::to_string(animal) == "name: \"a\"\n");

  animal.legs = 0;
  animal.new_ = 1;
  EXPECT(tenon::pb::to_string(animal) == std::string("\x0A\x01\x61\x10\0\x80\x01\x01", 8));
  const tenon::config json =
      tenon::json::parse(tenon::json::to_string(animal, {.dialect = tenon::json::dialect::protobuf}));
  EXPECT(json.dump() == R"({"name":"a","legs":0,"fresh":1})");
  EXPECT(tenon::from_config<Animal>(json, {.dialect = tenon::json::dialect::protobuf}) == animal);
}

template <class Wide>
void check_wide() {
  const auto wide = tenon::pbtxt::parse<Wide>("f110: V300");
  EXPECT(tenon::pb::to_string(wide) == "\xF0\x06\xAC\x02");
}
