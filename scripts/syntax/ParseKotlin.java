import com.intellij.openapi.util.Disposer;
import com.intellij.psi.PsiErrorElement;
import com.intellij.psi.util.PsiTreeUtil;
import java.nio.file.*;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.config.CompilerConfiguration;
import org.jetbrains.kotlin.psi.KtPsiFactory;

/** Prints 1 for each file that Kotlin's parser accepts, and 0 for each other. Needs kotlin-compiler.jar in CLASSPATH. */
class ParseKotlin {
  public static void main(String[] paths) throws Exception {
    var environment = KotlinCoreEnvironment.createForProduction(
        Disposer.newDisposable(), new CompilerConfiguration(), EnvironmentConfigFiles.JVM_CONFIG_FILES);
    var factory = new KtPsiFactory(environment.getProject(), false);
    for (var path : paths) {
      var text = Files.readString(Path.of(path));
      // A build script has statements at its top level, which only a .kts file may have.
      var isSound = false;
      for (var name : new String[] {"a.kt", "a.kts"}) {
        isSound = isSound || PsiTreeUtil.findChildOfType(factory.createFile(name, text), PsiErrorElement.class) == null;
      }
      System.out.println(isSound ? 1 : 0);
    }
    System.exit(0);
  }
}
