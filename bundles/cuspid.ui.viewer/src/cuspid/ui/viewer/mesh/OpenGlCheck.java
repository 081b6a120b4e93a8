package cuspid.ui.viewer.mesh;

import cuspid.data.CuspidException;
import java.util.concurrent.Callable;
import org.eclipse.swt.SWTError;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Shell;
import org.lwjgl.opengl.GL11;

/** The {@code cuspid doctor} check that initialises the OpenGL renderer in a hidden window. */
public final class OpenGlCheck implements Callable<String> {
  @Override
  public String call() {
    Display display;
    try {
      display = new Display();
    } catch (SWTError | LinkageError e) {
      throw new CuspidException(
          "the workbench cannot open: it needs a display and, on Linux, GTK 3. Commands need neither",
          e);
    }
    try {
      new OpenGlRenderer(new Shell(display), 0);
      return GL11.glGetString(GL11.GL_VERSION) + ", " + GL11.glGetString(GL11.GL_RENDERER);
    } catch (RuntimeException | SWTError | LinkageError e) {
      throw new CuspidException(
          "version 2.1 is unavailable, so 3D views use slow software rendering. Install a graphics driver; on"
              + " Debian, libgl1 and libgl1-mesa-dri",
          e);
    } finally {
      display.dispose();
    }
  }
}
