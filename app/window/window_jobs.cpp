#include "app/window/window_jobs.h"

#include "app/jobs/bench_job.h"
#include "app/jobs/check_job.h"
#include "app/jobs/classify_job.h"
#include "app/jobs/export_job.h"
#include "app/jobs/watch/watch_job.h"
#include "engine/engines/registry.h"

namespace weedscope {
namespace {

std::vector<std::string> classify(const ui::RunRequest& request, const ui::RunListener& listener,
                                  const std::stop_token& stop)
{
    ClassifyJob job(request);
    const std::size_t total = job.count(stop);
    if (stop.stop_requested())
        return {};
    if (total + job.skipped() == 0 && request.continued == 0)
        throw Error(QCoreApplication::translate("Jobs", "There are no JPEG, PNG, TIFF, WebP, BMP or HEIC files there.")
                        .toStdString());
    std::error_code reportedWhenOpened;
    std::filesystem::create_directories(request.project.parent_path(), reportedWhenOpened);
    const Project canBeOpened(request.project, Project::Mode::CreateIfNew);
    listener.started(job.classifier().run(), total);
    job.run(listener.stored, stop);
    return job.cautions();
}

HeatMap heatMap(const Run& run, const SurveyPhoto& photo, Box box, const std::string& species)
{
    return Classifier::again(run, defaultEngine).heatMaps(photo, {{box, species}})[0];
}

} // namespace

ui::Jobs windowJobs(const std::filesystem::path& aocxFile)
{
    const auto withAocx = [aocxFile](auto job) {
        return [=]<class Request>(Request request, const auto&... rest) {
            if constexpr (requires { request.choice; })
                request.choice.options.aocxFile = aocxFile;
            else
                request.options.aocxFile = aocxFile;
            return job(request, rest...);
        };
    };
    return {withAocx(classify), exportSurvey, heatMap, {withAocx(runBench), withAocx(runCheck)}, withAocx(watch)};
}

} // namespace weedscope
