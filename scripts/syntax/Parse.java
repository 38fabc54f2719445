import com.sun.source.util.JavacTask;
import javax.tools.*;

/** Prints 1 for each file that javac's parser accepts, and 0 for each other. */
class Parse {
  public static void main(String[] paths) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, java.nio.charset.StandardCharsets.UTF_8);
    for (var path : paths) {
      var found = new DiagnosticCollector<JavaFileObject>();
      ((JavacTask) compiler.getTask(null, files, found, null, null, files.getJavaFileObjects(path))).parse();
      System.out.println(found.getDiagnostics().stream().anyMatch(d -> d.getKind() == Diagnostic.Kind.ERROR) ? 0 : 1);
    }
  }
}
