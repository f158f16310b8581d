#include "storage/labels/reviewed_photos.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/core/times.h"
#include "storage/project/runs.h"

#include <map>

namespace weedscope {
namespace {

constexpr const char* examplesQuery = R"(
    SELECT path, hash, taken, v.x, v.y, v.width, v.height, species, id FROM photos JOIN reviews v ON photo = id
    WHERE state = 'shown' AND species NOT IN ('', ?1)
    UNION ALL
    SELECT path, hash, taken, 0, 0, 0, 0, imported_label, id FROM photos
    WHERE state = 'shown' AND imported_label NOT IN ('', ?1)
      AND NOT EXISTS (SELECT 1 FROM reviews v WHERE photo = id AND v.width = 0 AND species != '')
    ORDER BY 9, 5, 4, 6, 7)";

/// Numbers the species in the order of first meeting, whatever their spelling.
class SpeciesNumbers {
public:
    int operator()(const std::string& name)
    {
        const auto [known, isNew] = m_numbers.try_emplace(nameKey(name), names.size());
        if (isNew)
            names.push_back(name);
        return known->second;
    }

    std::vector<std::string> names;

private:
    std::map<std::string, int> m_numbers;
};

void dropUnusedClasses(ReviewedPhotos& reviewed)
{
    std::vector<bool> used(reviewed.classes.size());
    for (const ReviewedPhoto& photo : reviewed.photos)
        used[photo.label] = true;
    std::vector<std::string> kept;
    std::vector<int> places;
    for (std::size_t label = 0; label < used.size(); ++label) {
        places.push_back(static_cast<int>(kept.size()));
        if (used[label])
            kept.push_back(std::move(reviewed.classes[label]));
    }
    reviewed.classes = std::move(kept);
    for (ReviewedPhoto& photo : reviewed.photos)
        photo.label = places[photo.label];
}

} // namespace

ReviewedPhotos readReviewedPhotos(const std::filesystem::path& project)
{
    const Project store(project);
    const sql::Database& database = store.database();
    ReviewedPhotos reviewed;
    SpeciesNumbers numberOf;
    database.snapshot([&] {
        for (sql::Statement species = database.prepare("SELECT name FROM species ORDER BY position"); species.next();)
            numberOf(species.text(0));
        sql::Statement row = database.prepare(examplesQuery);
        // That a finder found nothing in a photo is no class to learn.
        for (row.with({std::string(nothingFound)}); row.next();)
            reviewed.photos.push_back(
                {store.restored(row.text(0)),
                 {row.smallInteger(3), row.smallInteger(4), row.smallInteger(5), row.smallInteger(6)},
                 numberOf(row.text(7)),
                 row.text(1),
                 row.text(2).empty() ? std::nullopt : std::optional(secondsOf(row.text(2)))});
    });
    if (reviewed.photos.empty())
        throw FileError(project,
                        "nobody has reviewed or labelled any of its photos, so there is nothing to learn from");
    reviewed.classes = std::move(numberOf.names);
    dropUnusedClasses(reviewed);
    return reviewed;
}

} // namespace weedscope
