#include "ui/photos/cutting.h"

#include "engine/imaging/tiles.h"
#include "ui/plots/drawing.h"

namespace weedscope::ui {

std::vector<QImage> cutPictures(const std::string& file, const std::string& hash, const std::vector<Box>& boxes,
                                int side)
{
    const auto sizeOf = [side](Box box, Size full) {
        return fittedWithin({box.within(full).width, box.within(full).height}, side);
    };
    const Photo photo = decodePhoto(
        file, [&](Size full) { return sizeToDecode(full, boxes, [&](Box box) { return sizeOf(box, full); }); });
    checkUnchanged(file, hash, photo.facts.hash);
    std::vector<QImage> pictures(boxes.size());
    std::ranges::transform(boxes, pictures.begin(),
                           [&](Box box) { return toQt(cutOut(photo, box, sizeOf(box, photo.facts.size))); });
    return pictures;
}

} // namespace weedscope::ui
