#include "app/jobs/check_job.h"

#include "app/console/installation.h"
#include "engine/engines/registry.h"
#include "engine/imaging/photo_finder.h"
#include "engine/model/float_network.h"

namespace weedscope {

ui::Checked runCheck(const ui::CheckRequest& request, const Progress& progress)
{
    constexpr std::size_t batch = 16;
    const ModelFile file = openModel(request.model, request.normalisation);
    requireIntegerModel(file, "checked against the reference");
    const std::unique_ptr<Engine> engine = openEngine(request.engine, file, request.options);
    const Graph& graph = file.model.graph;
    ui::Checked checked{Check(graph), {}};
    if (request.paths.empty()) {
        checked.check.addMadeUpPictures(*engine, graph);
        return checked;
    }
    Paths photos;
    for (PhotoFinder finder(request.paths); const std::optional<FoundPhoto> found = finder.next();) {
        if (const auto* failure = std::get_if<Failure>(&*found))
            checked.failures.push_back(*failure);
        else
            photos.push_back(std::get<std::filesystem::path>(*found));
    }
    for (std::size_t next = 0; next < photos.size() && !checked.check.difference;) {
        progress.at(next, photos.size());
        std::vector<std::uint8_t> pixels;
        std::vector<std::string> names;
        for (; next < photos.size() && names.size() < batch; ++next) {
            try {
                const Image picture = loadPhoto(photos[next], Size{graph.input.width, graph.input.height}).image;
                pixels.insert(pixels.end(), picture.pixels.begin(), picture.pixels.end());
                names.push_back(photos[next]);
            } catch (const FileError& error) {
                checked.failures.push_back({photos[next], error.reason()});
            }
        }
        if (!names.empty())
            checked.check.add(*engine, graph, pixels, names);
    }
    if (checked.check.pictures > 0)
        return checked;
    if (checked.failures.empty())
        throw FileError(request.paths[0], "there are no photos to check with");
    throw FileError(checked.failures[0].file, checked.failures[0].reason + "; no photo could be checked");
}

} // namespace weedscope
