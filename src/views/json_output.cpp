#include "views/json_output.h"

#include <cmath>

#include "text/unprintable.h"
#include "views/figures.h"

namespace profilt {
namespace {

void tidy_numbers(Json& value) {
  if (value.is_structured()) {
    for (Json& each : value) tidy_numbers(each);
  } else if (value.is_number_float()) {
    const double number = denoised(value.get<double>());
    const bool is_integer = number == std::round(number) && std::abs(number) < 0x1p63;
    value = is_integer ? Json(static_cast<std::int64_t>(number)) : Json(number);
  }
}

}  // namespace

std::string json_line(Json value) {
  tidy_numbers(value);
  return json::printable_json(value.dump(-1, ' ', false, Json::error_handler_t::replace)) + '\n';
}

}  // namespace profilt
