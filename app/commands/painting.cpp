#include "app/commands/painting.h"

#include "app/console/console.h"
#include "ui/window/application.h"

#include <QApplication>

namespace weedscope::commands {

Painting::Painting()
{
    // The desktop's theme would want a display.
    qunsetenv("QT_QPA_PLATFORMTHEME");
    // Qt's remarks on the missing desktop do not concern the user.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& /*context*/, const QString& text) {
        if (type == QtFatalMsg)
            console::message(text.toStdString());
    });
    QApplication::setDesktopSettingsAware(false);
    m_application = std::make_unique<QApplication>(m_argumentCount, m_arguments.data());
    ui::prepareLanguage();
}

Painting::~Painting() = default;

} // namespace weedscope::commands
