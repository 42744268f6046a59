#pragma once

#if !__has_include(<protozero/varint.hpp>)
#error "tenon: the wire format needs protozero (Debian and Ubuntu: libprotozero-dev)"
#endif

#include <protozero/buffer_string.hpp>
#include <protozero/exception.hpp>
#include <protozero/varint.hpp>
