#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tacheo {

// The runs of ASCII letters in `text`, in lower case. A capital after a small letter also starts a word.
std::vector<std::string> split_words(std::string_view text);

}  // namespace tacheo
