#include "app/jobs/mask_files.h"

#include "engine/core/error.h"
#include "engine/core/side_by_side.h"
#include "engine/core/text.h"
#include "engine/finder/finder.h"

#include <fmt/core.h>

#include <map>

namespace weedscope {

std::vector<Failure> writeMasks(const Paths& photos, const FinderSettings& settings,
                                const std::filesystem::path& folder)
{
    if (std::error_code fault; !std::filesystem::create_directories(folder, fault) && fault)
        return {{folder, fault.message()}};
    Paths files;
    std::map<std::string, int> uses;
    for (const std::filesystem::path& photo : photos) {
        const std::string stem = photo.stem();
        const int use = ++uses[caseFolded(validUtf8(stem))];
        files.push_back(folder / (use == 1 ? stem + "_mask.png" : fmt::format("{}_mask{}.png", stem, use)));
    }
    std::vector<Failure> failures(photos.size());
    sideBySide(photos.size(), [&](std::size_t i) {
        try {
            const Photo photo = decodePhoto(photos[i], [&](Size full) { return sizeToSearch(full, settings); });
            Mask mask;
            findBoxes(photo.image, photo.facts.size, settings, &mask);
            replaceFile(files[i], encodePng(pictureOf(mask, photo.facts.size)));
        } catch (const FileError& error) {
            failures[i] = {error.file(), error.reason()};
        }
    });
    std::erase(failures, Failure());
    return failures;
}

} // namespace weedscope
