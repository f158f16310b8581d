#include "app/window/window.h"

#include "app/window/window_jobs.h"
#include "engine/core/error.h"
#include "engine/remote/address.h"
#include "ui/dialogs/normalisation_dialog.h"
#include "ui/finder/look_chooser.h"
#include "ui/session/paths.h"
#include "ui/window/application.h"
#include "ui/window/main_window.h"
#include "ui/window/run_chooser.h"

#include <QApplication>
#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>

namespace weedscope {

int showWindow(const commands::Options& options)
{
    // Qt would abort.
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty))
        throw Error("there is no display for the window; 'weedscope --help' lists the commands that need none");
    std::string name = "weedscope";
    std::array<char*, 2> arguments = {name.data(), nullptr};
    int argumentCount = 1;
    QApplication application(argumentCount, arguments.data());
    ui::prepareApplication(WEEDSCOPE_VERSION);

    QSettings settings;
    ui::Workspace workspace(windowJobs(options.engineOptions.aocxFile),
                            ui::toPath(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)) /
                                "weedscope");
    ui::Session& session = workspace.session;
    ui::MainWindow window(workspace, settings);
    window.chooser().look().choose(options.tileSide, options.finder);
    if (!options.normalisation.empty() && !options.model.empty())
        ui::rememberNormalisation(settings, QFileInfo(ui::toText(options.model)).absoluteFilePath(),
                                  options.normalisation);
    if (!options.model.empty())
        window.chooser().chooseModel(ui::toText(options.model));
    if (remote::namesServers(options.engine))
        workspace.boards.borrow(usualEngineId(options.engine), options.engineOptions);
    if (!window.chooser().chooseEngine(QString::fromStdString(usualEngineId(options.engine))))
        throw Error("the engine '" + options.engine + "' cannot be used; 'weedscope devices' lists those that can");
    window.show();

    if (std::filesystem::exists(options.project))
        session.openProject(options.project);
    else if (!options.project.empty())
        session.createProject(options.project);
    else if (options.paths.empty())
        window.reopenLastProject();
    // Photos meant for a project that would not open must not land in another.
    if (options.project.empty() || session.project() != nullptr)
        window.open({options.paths.begin(), options.paths.end()});
    return QApplication::exec();
}

} // namespace weedscope
